from research.models.colleagues import Comment, Loan, Member
from research.models.documents import Document, Reading, Vectors
from research.models.operation import Job, Pace, Quota, Setting, Usage, Worker
from research.models.queries import Plan, Query, RequestKey, Status
from research.models.reports import Image, Podcast, Report, SearchText, Source
from research.models.templates import Template
from research.models.trail import Call, Event, Step
from research.models.visits import Visit

__all__ = [
    "Call",
    "Comment",
    "Document",
    "Event",
    "Image",
    "Job",
    "Loan",
    "Member",
    "Pace",
    "Plan",
    "Podcast",
    "Query",
    "Quota",
    "Reading",
    "Report",
    "RequestKey",
    "SearchText",
    "Setting",
    "Source",
    "Status",
    "Step",
    "Template",
    "Usage",
    "Vectors",
    "Visit",
    "Worker",
]
