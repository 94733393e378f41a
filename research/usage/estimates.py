"""How much of some files a run would read, and about what it would cost. The model's server is never asked."""

from typing import NamedTuple

from research.agents.common.prompting import room_in
from research.agents.grid.cost import need_of
from research.agents.researcher.rungs import Capacity, Rung, raised_for, rung_for
from research.config.configuration import Configuration
from research.flow.budget import Budget
from research.flow.options import DEPTHS, Ceilings, Options
from research.llm.types import OPENAI_URL, ModelSettings, Role
from research.usage.spending import LEAST, Tokens, assumed_price, least_cost, left_of_quota, model_name, price_of


class Estimate(NamedTuple):
    # Of the text, and how much of that would be read.
    tokens: int
    share: float
    # With the write-up, which the monthly quota must cover for a run to be admitted. None if the price is unknown.
    cost_usd: float | None


class Batch(NamedTuple):
    """Some rows of a grid: their files' tokens, and how many columns each is asked."""

    size: int
    rows: int
    columns: int


def estimate_run(size: int, user_id: int, options: Options, configuration: Configuration, files: int = 1) -> Estimate:
    if options.columns:
        return estimate_grid([Batch(size, files, len(options.columns))], user_id, options, configuration)
    reader, writer = (capacity_of(role, options, configuration.model) for role in ("reader", "reporter"))
    budget = budget_of(user_id, configuration.ceilings(options.depth), configuration)
    return priced(size, rung_for(size, options, budget, reader, writer), options, configuration)


def estimate_grid(batches: list[Batch], user_id: int, options: Options, configuration: Configuration) -> Estimate:
    model = configuration.model
    reader = capacity_of("reader", options, model)
    size = sum(batch.size for batch in batches if batch.columns)
    rows = sum(batch.rows for batch in batches if batch.columns)
    if not size:
        return Estimate(0, 1, None)
    need = need_of(size, rows, sum(batch.rows * batch.columns for batch in batches), reader.window)
    cost = price_of(model, model_name(model, "reader"), Tokens(need.prompt, need.reply))
    widened = Budget(configuration.ceilings(options.depth), fixed=configuration.limits)
    widened.widen(need.ceilings(reader.token_price))
    most = budget_of(user_id, widened.ceilings, configuration).ceilings
    share = min(
        1, most.calls / need.calls, most.tokens / (need.prompt + need.reply), most.cost_usd / cost if cost else 1
    )
    return Estimate(size, share, cost * share if cost else None)


def estimate_rest(size: int, window: int, user_id: int, options: Options, configuration: Configuration) -> Estimate:
    budget = budget_of(user_id, ceilings_for_rest(size, window, options, configuration), configuration)
    reader = Capacity(window, token_price(configuration.model, "reader"))
    return priced(size, rung_for(size, options, budget, reader, None), options, configuration)


def ceilings_for_rest(size: int, window: int, options: Options, configuration: Configuration) -> Ceilings:
    """The depth's ceilings give way, since the user has seen the price. Those that the operator set hold each time."""
    reader = Capacity(window, token_price(configuration.model, "reader"))
    return raised_for(size, options, reader).model_copy(update=configuration.limits)


def budget_of(user_id: int, ceilings: Ceilings, configuration: Configuration) -> Budget:
    budget = Budget(ceilings)
    if (left := left_of_quota(user_id, configuration)) is not None:
        budget.leave(left, assumed_price(configuration.model))
    return budget


def priced(size: int, rung: Rung, options: Options, configuration: Configuration) -> Estimate:
    is_priced = token_price(configuration.model, "reporter")
    writing = least_cost(LEAST[options.depth], options.depth, configuration) if is_priced else 0
    return Estimate(size, rung.share, rung.cost_usd + writing if writing and rung.cost_usd else None)


def capacity_of(role: Role, options: Options, model: ModelSettings) -> Capacity:
    from research.llm.endpoint import ASSUMED_WINDOW
    from research.llm.prices import published_window

    name = model_name(model, role)
    published = published_window(name, model.base_url or OPENAI_URL) if name else None
    window = min(filter(None, [model.context_tokens, published]), default=ASSUMED_WINDOW)
    return Capacity(room_in(window, role, DEPTHS[options.depth]), token_price(model, role))


def token_price(model: ModelSettings, role: Role) -> float:
    from research.llm.prices import prompt_price

    return prompt_price(name, model) if (name := model_name(model, role)) else 0
