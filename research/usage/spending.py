"""What work is likely to cost, and whether what is left of a user's monthly quota can pay for it."""

from typing import NamedTuple

from django.db.models import Sum
from django.utils import timezone
from django.utils.translation import gettext as _

from research.config.configuration import Configuration
from research.flow.options import DepthName, Options
from research.llm.types import OPENAI_DEFAULT_MODEL, OPENAI_URL, ROLES, ModelSettings, Role
from research.models import Query, Status, Usage
from research.refusals import OverQuota
from research.usage import quotas


class Tokens(NamedTuple):
    prompt: int
    reply: int


# What a modest run needs to end whole, and what one revision or podcast does. With less it would only fall short.
LEAST: dict[DepthName, Tokens] = {
    "quick": Tokens(12_000, 2_500),
    "standard": Tokens(40_000, 5_000),
    "deep": Tokens(100_000, 8_000),
}
LATER_WORK = Tokens(3_000, 1_500)
# Dollars a token: what the standard depth's ceilings on cost and on tokens come to.
ASSUMED_PRICE = 3 / 1_000_000


def model_name(model: ModelSettings, role: Role) -> str:
    """Empty for another server's default, which is known only by asking it. A page must not wait for that."""
    from research.llm.prices import provider_of

    default = OPENAI_DEFAULT_MODEL if provider_of(model.base_url or OPENAI_URL) == "openai" else ""
    return (role in model.roles and model.roles[role].model) or model.model or default


def price_of(model: ModelSettings, name: str, tokens: Tokens) -> float | None:
    """As a run's budget prices it."""
    from research.llm.prices import cost_of

    return cost_of(name, model.base_url, *tokens, hosted=not model.local) if name else None


def assumed_price(model: ModelSettings) -> float:
    """What a token of unknown price counts as against a monthly limit. Nothing where no such token is billed."""
    if not model.configured or model.local:
        return 0
    names = {model_name(model, role) for role in ROLES}
    return ASSUMED_PRICE if any(price_of(model, name, Tokens(1, 1)) is None for name in names) else 0


def spent_this_month(user_id: int, model: ModelSettings) -> float:
    month = Usage.objects.filter(user_id=user_id, day__gte=timezone.now().date().replace(day=1))
    sums = month.aggregate(cost=Sum("cost_usd", default=0), unpriced=Sum("unpriced_tokens", default=0))
    return float(sums["cost"] + (sums["unpriced"] and sums["unpriced"] * assumed_price(model)))


def left_of_quota(user_id: int, configuration: Configuration) -> float | None:
    """None without a monthly limit."""
    limit = quotas.limits_of(user_id, configuration).monthly_cost
    return None if limit is None else max(0, limit - spent_this_month(user_id, configuration.model))


def cost_ceiling(user_id: int, depth: DepthName, configuration: Configuration, spent: float = 0) -> float:
    """The one that a run which has `spent` this much is held to."""
    own, left = configuration.ceilings(depth).cost_usd, left_of_quota(user_id, configuration)
    return own if left is None else min(own, spent + left)


def least_cost(tokens: Tokens, depth: DepthName, configuration: Configuration) -> float:
    """As a monthly limit counts it, and never more than the operator lets a run spend."""
    model = configuration.model
    price = price_of(model, model_name(model, "reporter"), tokens) if model.configured else 0
    return min(sum(tokens) * assumed_price(model) if price is None else price, configuration.ceilings(depth).cost_usd)


def still_needed(options: Options, spent: float | None, configuration: Configuration) -> float:
    if options.no_model:
        return 0
    least = least_cost(LEAST["quick" if options.no_search else options.depth], options.depth, configuration)
    return max(least - (spent or 0), least_cost(LATER_WORK, options.depth, configuration))


def allow_run(user_id: int, options: Options, configuration: Configuration, spent: float | None = 0) -> None:
    """Runs that are queued or under way have first call on what is left."""
    if (left := left_this_month(user_id, configuration)) is None:
        return
    others = Query.objects.filter(owner_id=user_id, status__in=(Status.QUEUED, Status.RUNNING))
    promised = sum(
        still_needed(Options.model_validate(chosen), cost, configuration)
        for chosen, cost in others.values_list("options", "cost_usd")
    )
    if (needed := still_needed(options, spent, configuration)) <= max(0, left - promised):
        return
    advice = ""
    if needed <= left:
        advice = _("Your other runs may need it, so ask again when they have ended.")
    elif not spent and least_cost(LEAST["quick"], "quick", configuration) <= left - promised:
        advice = _("It is enough for a quick run.")
    raise too_little(left, needed, configuration, advice)


def allow_later_work(query: Query, configuration: Configuration, payer: int | None = None) -> None:
    if (left := left_this_month(payer or query.owner_id, configuration)) is None:
        return
    options = Options.model_validate(query.options)
    if left < (needed := least_cost(LATER_WORK, options.depth, configuration)):
        raise too_little(left, needed, configuration)


def left_this_month(user_id: int, configuration: Configuration) -> float | None:
    """None without a limit. Raises `OverQuota` when nothing is left."""
    if (left := left_of_quota(user_id, configuration)) == 0:
        message = _(
            "You have reached your monthly cost limit of $%(limit).2f. "
            "It starts again next month, and an administrator can raise it."
        )
        limit = quotas.limits_of(user_id, configuration).monthly_cost
        raise over_quota(message % {"limit": limit}, configuration)
    return left


def too_little(left: float, needed: float, configuration: Configuration, advice: str = "") -> OverQuota:
    message = _(
        "Only $%(left).3f is left of your monthly cost limit, and this needs about $%(needed).3f. "
        "The limit starts again next month, and an administrator can raise it."
    )
    return over_quota(f"{message % {'left': left, 'needed': needed}} {advice}".strip(), configuration)


def over_quota(message: str, configuration: Configuration) -> OverQuota:
    if price := assumed_price(configuration.model):
        note = _("A model of unknown price counts as $%(price)g a million tokens.") % {"price": price * 1_000_000}
        return OverQuota(f"{message} {note}")
    return OverQuota(message)
