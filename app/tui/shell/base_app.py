"""The base of the app: it handles keys in order, and survives errors."""

import asyncio
import contextlib
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import cast

from textual import events, on
from textual._context import active_message_pump
from textual.app import App
from textual.notifications import Notify
from textual.screen import ModalScreen
from textual.widget import Widget
from textual.widgets import Input

from ...widgets.document import DocumentView
from ...widgets.line_input import LineInput, TakesText
from ...widgets.styled_text import SpanView
from ..common import errors, toasts
from ..common.jobs import OPENS_A_DIALOG
from ..panes.pane import Pane

# Work that waits for a busy index must leave threads for all the rest. Idle ones are reused.
_THREADS = 32
_DIALOG_SECONDS = 2.0


class BaseApp(App[None]):
    """A Textual app in which typing ahead works, and an error ends only a pane or dialog."""

    _gave_up_waiting = False

    def on_load(self) -> None:
        asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(_THREADS))

    async def settled(self) -> None:
        """Wait until a key would act on what the keys before it asked for."""
        raise NotImplementedError

    def pane_failed(self, pane: Pane, error: Exception) -> None:
        raise NotImplementedError

    def warn(self, message: str) -> None:
        toasts.warn(self, message)

    @on(DocumentView.Failed)
    def _document_failed(self, event: DocumentView.Failed) -> None:
        self.warn(errors.describe(event.error))

    def on_notify(self, event: Notify) -> None:
        event.notification = toasts.Toast(**vars(event.notification))

    async def on_event(self, event: events.Event) -> None:
        """Every key's action and every callback runs here, and none may end the app."""
        if isinstance(event, events.Compose | events.Mount):
            await super().on_event(event)
            return
        with self.reporting_errors():
            is_new = isinstance(event, events.Key) and self.app_focus and not event.is_forwarded
            if not (is_new and await self._takes(cast(events.Key, event))):
                await super().on_event(event)

    @contextlib.contextmanager
    def reporting_errors(self) -> Iterator[None]:
        """Shows an error as a toast, and goes on."""
        try:
            yield
        except Exception as error:
            self.warn(errors.describe(error))

    async def _takes(self, event: events.Key) -> bool:
        if not await self._wait_for_dialog() and event.is_printable:
            return True  # In the pane it would run as a command.
        return self._orders_keys and await self._handle_key(event)

    @property
    def _expects_dialog(self) -> bool:
        is_fetched = any(w.group == OPENS_A_DIALOG and not w.is_finished for w in self.workers)
        return is_fetched or not self.screen.is_mounted

    async def _wait_for_dialog(self) -> bool:
        """Waits for a dialog that a key asked for. False if it has not opened in time."""
        deadline = time.monotonic() + _DIALOG_SECONDS
        while self._expects_dialog:
            if self._gave_up_waiting:
                return False
            await asyncio.sleep(0.002)
            if time.monotonic() > deadline:
                self._gave_up_waiting = True
                toasts.tell(self, "The index is busy. Wait for the dialog before you type.")
        self._gave_up_waiting = False
        return True

    @property
    def _orders_keys(self) -> bool:
        """True except in a plain text area, which handles keys itself."""
        is_ordered = isinstance(self.focused, LineInput | SpanView | TakesText)
        return len(self.screen_stack) == 1 or is_ordered

    async def _handle_key(self, event: events.Key) -> bool:
        """Finish each key before the next, so that typing ahead works.

        Textual inserts characters at once but runs bindings after a round through several queues.
        In a burst, `/quit` would reach the list rather than the box, and quit.
        """
        if isinstance(self.focused, TakesText) and event.is_printable and event.character:
            self.focused.type_text(event.character)
            return True
        if not isinstance(self.focused, Input):
            if len(self.screen_stack) == 1:
                await self.settled()
        elif event.is_printable and event.character:
            self.focused.replace(event.character, *self.focused.selection)
            return True
        active = self.screen.active_bindings.get(event.key)
        return active is not None and await self.run_action(active.binding.action, active.node)

    def _handle_exception(self, error: Exception) -> None:
        """Closes only the pane or dialog of the widget that raised. Textual has no public hook."""
        source = active_message_pump.get(None)
        for node in source.ancestors_with_self if isinstance(source, Widget) else ():
            if isinstance(node, Pane):
                self.pane_failed(node, error)
                return
            if isinstance(node, ModalScreen):
                self.call_later(self._close, node)
                self.warn(errors.describe(error))
                return
        super()._handle_exception(error)

    def _close(self, dialog: ModalScreen[object]) -> None:
        while dialog in self.screen_stack:
            self.pop_screen()
