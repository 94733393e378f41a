"""The one way to a model."""

import asyncio
import importlib
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, date, datetime

from pydantic import BaseModel

from research.llm.advice import model_error
from research.llm.allowance import Allowance, BudgetSpent
from research.llm.backoff import Backoff
from research.llm.call import Call
from research.llm.dialect import OWN_TEMPERATURE
from research.llm.endpoint import Endpoint, endpoint_for
from research.llm.faults import Fault, Kind
from research.llm.fitting import Fitting
from research.llm.live import LiveText
from research.llm.prices import cost_of
from research.llm.types import (
    OPENAI_DEFAULT_MODEL,
    ROLES,
    CallRecord,
    Message,
    ModelError,
    ModelSettings,
    Prompt,
    Reply,
    Role,
    RoleSettings,
    UnusableReply,
)
from research.messages import msg

HOSTED_SECONDS = 600
LOCAL_SECONDS = 1800
# Long enough for a local server to load a model.
CHECK_SECONDS = 120
DEFAULT_OUTPUT_TOKENS = 2000
AMPLE_WINDOW = 16_384
TEMPERATURES: dict[Role, float] = {
    "planner": 0.3,
    "reader": 0.0,
    "coder": 0.0,
    "reporter": 0.3,
    "critic": 0.0,
    "podcaster": 0.7,
}


class Models:
    """The models of one run. Connections, turns and what is known of the server are shared with other runs."""

    def __init__(
        self,
        settings: ModelSettings,
        *,
        on_call: Callable[[CallRecord], None],
        on_notice: Callable[[str], None],
        on_wait: Callable[[str], None],
    ) -> None:
        self.settings = settings
        self.on_call = on_call
        self.on_notice = on_notice
        self.on_wait = on_wait
        self._noticed: set[str] = set()
        # For each run, because it depends on the language as much as on the model.
        self._densities: dict[str, float] = {}

    async def complete(
        self,
        role: Role,
        prompt: Prompt,
        *,
        schema: type[BaseModel] | None = None,
        max_tokens: int | None = None,
        on_text: Callable[[str], None] | None = None,
        allowance: Allowance | None = None,
    ) -> Reply:
        """Raises UnusableReply for a refusal or an empty reply, and ModelError when there is no reply.

        `max_tokens` is the most visible output that the caller expects. `on_text` gets the whole text so far.
        """
        seconds = self.settings.timeout or (LOCAL_SECONDS if self._endpoint.local else HOSTED_SECONDS)
        live, allowance = LiveText(on_text, self._endpoint.address.redact), allowance or Allowance()
        expected = max_tokens or DEFAULT_OUTPUT_TOKENS
        try:
            async with asyncio.timeout(allowance.seconds_left):
                reply = await self._call(role, prompt, schema, expected, live, seconds, allowance)
        except (TimeoutError, BudgetSpent):
            allowance.run_out()
            if not (text := max(live.text, live.earlier, key=len)):
                raise BudgetSpent(msg("The run reached its ceiling before the model answered.")) from None
            reply = Reply(text=text, cut_short=True)
        if on_text:
            on_text(reply.text)
        return reply

    async def model_for(self, role: Role) -> str:
        if named := self._chosen(role).model or self.settings.model:
            return named
        endpoint = self._endpoint
        if endpoint.provider == "openai":
            return OPENAI_DEFAULT_MODEL
        names = await self._offered()
        if len(names) == 1:
            return names[0]
        endpoint.forget()
        url = endpoint.address.url
        if not names:
            raise ModelError(
                msg("The server at %(url)s lists no models. Set RESEARCH_MODEL to the one to use.", url=url)
            )
        raise ModelError(
            msg(
                "The server at %(url)s offers %(names)s. Set RESEARCH_MODEL to the one to use.",
                url=url,
                names=listed(names),
            )
        )

    async def window(self, role: Role) -> int:
        """The tokens that prompt and reply may take together."""
        return await self._endpoint.window(await self.model_for(role), self.settings.context_tokens)

    async def usable_window(self, role: Role) -> int:
        """For sizing prompts in our own estimates: less where the model counts more tokens, or reasons at length."""
        model = await self.model_for(role)
        share = 0.5 if self._endpoint.dialect(model).reasons_at_length else 1
        return int(await self.window(role) * share / self._densities.get(model, 1.0))

    async def check(self) -> list[str]:
        """Asks each model in use for one word, and says how it went."""
        roles_of: dict[str, list[Role]] = {}
        for role in ROLES:
            roles_of.setdefault(await self.model_for(role), []).append(role)
        return [await self._check_model(model, roles) for model, roles in roles_of.items()]

    async def shutdowns(self) -> dict[str, date]:
        """When the models in use end, where the server has announced it."""
        dates = {}
        for model in {await self.model_for(role) for role in ROLES}:
            with suppress(Fault, ValueError):
                announced = (await self._endpoint.entry(model)).get("shutdown_date")
                moment = datetime.fromtimestamp(announced, UTC) if isinstance(announced, int) else announced
                dates[model] = date.fromisoformat(str(moment)[:10])
        return dates

    async def _check_model(self, model: str, roles: list[Role]) -> str:
        started, url = time.monotonic(), self._endpoint.address.url
        seconds = self.settings.timeout or CHECK_SECONDS
        try:
            live = LiveText(None, self._endpoint.address.redact)
            await self._call(roles[0], say_ok, None, 16, live, seconds, Allowance())
        except UnusableReply as problem:
            raise ModelError(
                msg(
                    "“%(model)s” at %(url)s is of no use. %(cause)s Check %(setting)s.",
                    model=model,
                    url=url,
                    cause=problem,
                    setting=self._setting(roles[0]),
                )
            ) from None
        priced = cost_of(model, url, 1, 1, hosted=not self._endpoint.local) is not None
        window = await self.window(roles[0])
        found = msg(
            "%(model)s at %(url)s answered in %(seconds)s s "
            "(%(roles)s; prompts fit a window of %(window)s tokens; %(place)s; %(price)s)",
            model=model,
            url=url,
            seconds=f"{time.monotonic() - started:.1f}",
            roles=msg("every role") if len(roles) == len(ROLES) else ", ".join(roles),
            window=f"{window:,}",
            place=msg("local") if self._endpoint.local else msg("hosted"),
            price=msg("price known") if priced else msg("price unknown"),
        )
        if self._endpoint.loaded_path and window < AMPLE_WINDOW:
            return msg(
                "%(found)s. A window of %(window)s would hold more evidence (in Ollama, set OLLAMA_CONTEXT_LENGTH).",
                found=found,
                window=f"{AMPLE_WINDOW:,}",
            )
        return found

    async def _call(
        self,
        role: Role,
        prompt: Prompt,
        schema: type[BaseModel] | None,
        expected_output: int,
        live: LiveText,
        seconds: float,
        allowance: Allowance,
    ) -> Reply:
        endpoint, model, chosen = self._endpoint, await self.model_for(role), self._chosen(role)
        usual = None if OWN_TEMPERATURE.search(model) else TEMPERATURES[role]
        async with endpoint.turns:
            # Only now, so that the call gains from what those before it in the queue have learned.
            window, density = await self.window(role), self._densities.get(model, 1.0)
            fitting = Fitting(
                prompt, endpoint.dialect(model), window, expected_output, chosen.max_output_tokens, density
            )
            call = Call(
                endpoint=endpoint,
                role=role,
                schema=schema,
                temperature=usual if chosen.temperature is None else chosen.temperature,
                fitting=fitting,
                backoff=Backoff(endpoint, seconds, self.on_wait),
                live=live,
                allowance=allowance,
                on_call=self.on_call,
                on_notice=self._notice_once,
            )
            reply = await self._run(call, seconds)
        self._densities[model] = fitting.density
        if fitting.window < (self.settings.context_tokens or 0):
            self._notice_once(
                msg(
                    "“%(model)s” has a smaller window than RESEARCH_CONTEXT_TOKENS says. Correct the setting.",
                    model=model,
                )
            )
        return reply

    async def _run(self, call: Call, seconds: float) -> Reply:
        endpoint, model = call.endpoint, call.dialect.model
        try:
            async with asyncio.timeout(seconds) as clock:
                return await call.run(clock)
        except TimeoutError:
            raise ModelError(
                msg(
                    "“%(model)s” at %(url)s did not finish within %(seconds)s s. "
                    "Try again, or raise RESEARCH_MODEL_TIMEOUT.",
                    model=model,
                    url=endpoint.address.url,
                    seconds=f"{seconds:g}",
                ),
                retryable=True,
            ) from None
        except Fault as fault:
            error = model_error(fault, endpoint, model, self._setting(call.role))
            if fault.kind is Kind.MODEL:
                endpoint.listing = None
                with suppress(Fault):
                    if names := list(await endpoint.models()):
                        error = ModelError(msg("%(cause)s It offers %(names)s.", cause=error, names=listed(names)))
            raise error from None

    async def _offered(self) -> list[str]:
        endpoint = self._endpoint
        backoff = Backoff(endpoint, self.settings.timeout or HOSTED_SECONDS, self.on_wait)
        while True:
            try:
                return list(await endpoint.models())
            except Fault as fault:
                if await backoff.wait(fault):
                    continue
                error = model_error(fault, endpoint)
                if fault.kind in (Kind.ADDRESS, Kind.MODEL):
                    error = ModelError(
                        msg(
                            "No list of models was found at %(url)s. "
                            "Check OPENAI_BASE_URL (it usually ends in /v1), or set RESEARCH_MODEL.",
                            url=endpoint.address.url,
                        )
                    )
                raise error from None

    @property
    def _endpoint(self) -> Endpoint:
        if not self.settings.configured:
            raise ModelError(msg("No model is configured. Set OPENAI_API_KEY, or OPENAI_BASE_URL for a local server."))
        return endpoint_for(self.settings)

    def _chosen(self, role: Role) -> RoleSettings:
        return self.settings.roles.get(role, RoleSettings())

    def _setting(self, role: Role) -> str:
        return f"RESEARCH_MODEL_{role.upper()}" if self._chosen(role).model else "RESEARCH_MODEL"

    def _notice_once(self, notice: str) -> None:
        if notice not in self._noticed:
            self._noticed.add(notice)
            self.on_notice(notice)


def say_ok(room: int) -> list[Message]:
    return [{"role": "user", "content": "Say OK."}]


def listed(names: list[str], most: int = 20) -> str:
    first = ", ".join(sorted(names)[:most])
    return msg("%(names)s and %(count)s more", names=first, count=len(names) - most) if len(names) > most else first


def warm_up() -> None:
    """Does before a fork what the first call would otherwise do. Starts no thread and opens no socket."""
    importlib.import_module("research.llm.replies")
    cost_of(OPENAI_DEFAULT_MODEL, "", 1, 1)
