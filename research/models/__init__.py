from research.models.colleagues import Comment, Loan, Member
from research.models.documents import Document, Reading, Vectors
from research.models.inbox import Notification, Recipient
from research.models.operation import Job, Pace, Quota, Setting, Usage, Worker
from research.models.queries import Plan, Query, RequestKey, Status
from research.models.reports import Image, Podcast, Report, SearchText, Source
from research.models.templates import Template
from research.models.trail import Call, Event, Step
from research.models.turns import Turn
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
    "Notification",
    "Pace",
    "Plan",
    "Podcast",
    "Query",
    "Quota",
    "Reading",
    "Recipient",
    "Report",
    "RequestKey",
    "SearchText",
    "Setting",
    "Source",
    "Status",
    "Step",
    "Template",
    "Turn",
    "Usage",
    "Vectors",
    "Visit",
    "Worker",
]
