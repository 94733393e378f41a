from datetime import timedelta

from django.db.models.functions import Now

from research.db.statements import prepared
from research.models import Job
from research.runs import jobs


def test_a_statement_is_built_once_and_asked_anew(db):
    built = []

    @prepared
    def epochs(*subjects):
        built.append(subjects)
        return Job.objects.filter(subject__in=subjects).values_list("subject", "epoch")

    assert epochs("100%") == epochs() == []
    Job.objects.bulk_create(Job(kind=Job.INDEX, subject=subject, epoch=3) for subject in ("100%", "other"))
    assert (epochs("100%"), epochs("other")) == ([("100%", 3)], [("other", 3)])
    assert built == [("100%",), (), ("other",)]


def test_a_job_that_falls_due_later_is_seen(db):
    job = Job.objects.create(kind=Job.INDEX, due=Now() + timedelta(hours=1))
    assert not jobs.first_waiting()
    Job.objects.update(due=Now())
    assert jobs.first_waiting() == [(job.pk,)]
