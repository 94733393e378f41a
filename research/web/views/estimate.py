"""What the ask page says of the chosen files: how much of them would be read, and about what that costs."""

from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.views.decorators.http import require_POST

from research.agents.grid.cost import maker_for
from research.config.configuration import Configuration, load_configuration
from research.errors import ResearchError
from research.flow.options import DEPTHS
from research.library.scopes import all_files
from research.library.sizes import measure, sizes_of
from research.models import Document
from research.runs.grids import open_columns
from research.templatetags.names import DEPTH_NAMES
from research.templatetags.wording import worded
from research.text.languages import clean_language, detect
from research.usage.estimates import Batch, estimate_grid, estimate_run
from research.usage.spending import allow_run, model_name
from research.web import access
from research.web.ask_form import AskForm
from research.web.forms import read_whole
from research.web.views.parameters import whole_number


@login_required
@require_POST
def measure_file(request: HttpRequest) -> HttpResponse:
    file = request.FILES.get("file")
    return JsonResponse({"tokens": measure(file.name or "", read_whole(file)) if file else 0})


@login_required
@require_POST
def estimate(request: HttpRequest) -> HttpResponse:
    """Takes the ask form without its attached files. What `measure_file` made of those comes in the address."""
    before = access.asked_query(request.user, request.GET["from"]) if "from" in request.GET else None
    form = AskForm(access.signed_in(request.user), request.POST, before=before)
    try:
        context = outlook(request, form) if form.is_valid() else {}
    except ResearchError as error:
        context = {"refusal": worded(error)}
    return JsonResponse({"busy": bool(context.get("busy")), "html": render_to_string("ask/estimate.html", context)})


def outlook(request: HttpRequest, form: AskForm) -> dict[str, Any]:
    configuration, options, user_id = load_configuration(), form.options(), form.user.pk
    if options.no_model or not configuration.model.configured:
        return {"no_model": True}
    allow_run(user_id, options, configuration)
    files = all_files(form.user, form.scope(), form.documents(), options.most_files)
    if files is None:
        return {
            "chosen_by_index": DEPTHS[options.depth].pages,
            "ceiling": configuration.ceilings(options.depth).cost_usd,
        }
    sizes = sizes_of(files)
    if sizes.waiting:
        return {"busy": True}
    context: dict[str, Any] = {"unmeasured": sizes.unmeasured + whole_number(request, "unmeasured")}
    if options.columns:
        return context | {"grid": grid_outlook(request, form, files, configuration)}
    if size := sizes.tokens + whole_number(request, "tokens"):
        by_depth = {
            depth: estimate_run(size, user_id, options.model_copy(update={"depth": depth}), configuration)
            for depth in DEPTHS
        }
        enough = [{"name": DEPTH_NAMES[depth], "estimate": one} for depth, one in by_depth.items() if one.share == 1]
        context |= {"estimate": by_depth[options.depth], "enough": enough and enough[0]}
    return context


def grid_outlook(
    request: HttpRequest, form: AskForm, files: list[Document], configuration: Configuration
) -> dict[str, Any]:
    """Of a grid that is asked again, only the cells that it lacks are priced."""
    options, question, model = form.options(), form.asked(), configuration.model
    language = clean_language(options.language) if options.language else detect(question)
    maker = maker_for((model.base_url, model_name(model, "reader")), language, question)
    groups = open_columns(form.before, "" if form.cleaned_data["fresh"] else maker, files, options.columns)
    batches = [Batch(sizes_of(own).tokens, len(own), columns) for columns, own in groups.items()]
    batches.append(Batch(whole_number(request, "tokens"), whole_number(request, "files"), len(options.columns)))
    rows = sum(batch.rows for batch in batches)
    return {
        "rows": rows,
        "columns": len(options.columns),
        "kept": rows * len(options.columns) - sum(batch.rows * batch.columns for batch in batches),
        "estimate": estimate_grid(batches, form.user.pk, options, configuration),
    }
