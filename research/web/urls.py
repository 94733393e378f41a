from django.urls import URLPattern, URLResolver, include, path

from research.web.views import ask, control, follow_up, history, images, progress, query, review, sharing, source

one_query = [
    path("", query.show, name="query"),
    path("progress/", progress.progress, name="progress"),
    path("cancel/", control.cancel, name="cancel"),
    path("retry/", control.retry, name="retry"),
    path("again/", control.run_again, name="run_again"),
    path("with-search/", control.run_with_search, name="run_with_search"),
    path("without-search/", control.run_without_search, name="run_without_search"),
    path("review/", review.review, name="review"),
    path("follow-up/", follow_up.follow_up, name="follow_up"),
    path("rename/", history.rename, name="rename"),
    path("delete/", history.delete, name="delete"),
    path("share/", sharing.share, name="share"),
    path("revoke/", sharing.revoke, name="revoke"),
    path("sources/<str:key>/", source.stored_page, name="source"),
    # A stored report names its images relative to the page, so each page that shows one has this route below it.
    path("images/<str:name>", images.image, name="image"),
]

urlpatterns: list[URLPattern | URLResolver] = [
    path("", ask.ask, name="ask"),
    path("example/", ask.example, name="example"),
    path("history/", history.history, name="history"),
    path("queries/<uuid:query_id>/", include(one_query)),
    path("shared/<str:token>/", sharing.permalink, name="permalink"),
    path("shared/<str:token>/images/<str:name>", images.shared_image, name="shared_image"),
    path("replays/<uuid:query_id>/", query.admin_replay, name="admin_replay"),
    path("replays/<uuid:query_id>/progress/", progress.admin_progress, name="admin_progress"),
    path("replays/<uuid:query_id>/images/<str:name>", images.admin_image, name="admin_image"),
]
