from research.models.colleagues import Comment, Loan, Member
from research.models.collections import Collection, Leave, Seat
from research.models.documents import Document, Reading, Vectors
from research.models.inbox import Notification, Recipient
from research.models.index import Entry, Part
from research.models.operation import Job, Pace, Quota, Setting, Usage, Worker
from research.models.queries import Plan, Query, RequestKey, Status
from research.models.reports import Image, Podcast, Report, SearchText, Source
from research.models.templates import Template
from research.models.trail import Call, Event, Step
from research.models.turns import Turn
from research.models.visits import Visit
from research.models.watches import Watch

__all__ = [
    "Call",
    "Collection",
    "Comment",
    "Document",
    "Entry",
    "Event",
    "Image",
    "Job",
    "Leave",
    "Loan",
    "Member",
    "Notification",
    "Pace",
    "Part",
    "Plan",
    "Podcast",
    "Query",
    "Quota",
    "Reading",
    "Recipient",
    "Report",
    "RequestKey",
    "SearchText",
    "Seat",
    "Setting",
    "Source",
    "Status",
    "Step",
    "Template",
    "Turn",
    "Usage",
    "Vectors",
    "Visit",
    "Watch",
    "Worker",
]
