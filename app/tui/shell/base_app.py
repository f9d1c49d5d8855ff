"""What the workbench changes about Textual: the order of keys, and the reach of an error."""

import asyncio
import time
from concurrent.futures import ThreadPoolExecutor
from typing import cast

from textual import events, on
from textual._context import active_message_pump
from textual._styles_cache import StylesCache
from textual.app import App
from textual.message import Message
from textual.notifications import Notify
from textual.screen import ModalScreen
from textual.widget import Widget
from textual.widgets import Input

from ...widgets.document import DocumentView
from ...widgets.line_input import LineInput
from ...widgets.styled_text import SpanView
from ..common import errors, toasts
from ..common.jobs import OPENS_A_DIALOG
from ..panes.pane import Pane

# Work that waits for a busy index must leave threads for all the rest. Idle ones are reused.
_THREADS = 32
_DIALOG_SECONDS = 2.0

# Textual caches this by instance, which keeps the painted lines of 1,024 closed widgets alive.
StylesCache.get_inner_outer = classmethod(StylesCache.get_inner_outer)  # type: ignore[arg-type, assignment, method-assign]


class Shell(App[None]):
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
        is_new = isinstance(event, events.Key) and self.app_focus and not event.is_forwarded
        if not (is_new and await self._takes(cast(events.Key, event))):
            await super().on_event(event)

    async def _takes(self, event: events.Key) -> bool:
        if not await self._wait_for_dialog() and event.is_printable:
            return True  # In the pane it would run as a command.
        return self._orders_keys and await self._handle_key(event)

    @property
    def _expects_dialog(self) -> bool:
        is_fetched = any(w.group == OPENS_A_DIALOG and not w.is_finished for w in self.workers)
        return is_fetched or not self.screen.is_mounted

    async def _wait_for_dialog(self) -> bool:
        """False if one is still on its way."""
        deadline = time.monotonic() + _DIALOG_SECONDS
        while self._expects_dialog:
            if self._gave_up_waiting:
                return False
            await asyncio.sleep(0.002)
            if time.monotonic() > deadline:
                self._gave_up_waiting = True
                toasts.tell(self, "The index is busy. Type once the dialog is open.")
        self._gave_up_waiting = False
        return True

    @property
    def _orders_keys(self) -> bool:
        """Everywhere but in a text area, which has its own ways with keys."""
        return len(self.screen_stack) == 1 or isinstance(self.focused, LineInput | SpanView)

    async def _handle_key(self, event: events.Key) -> bool:
        """Finish each key before the next, so that typing ahead works.

        Textual inserts characters at once but runs bindings after a round through several queues.
        In a burst, `/quit` would reach the list rather than the box, and quit.
        """
        if not isinstance(self.focused, Input):
            if len(self.screen_stack) == 1:
                await self.settled()
        elif event.is_printable and event.character:
            self.focused.replace(event.character, *self.focused.selection)
            return True
        return await self._check_bindings(event.key, priority=True) or await self._check_bindings(
            event.key
        )

    async def _dispatch_message(self, message: Message) -> None:
        """Every key's action runs here, and one that fails must not end the app."""
        try:
            await super()._dispatch_message(message)
        except Exception as error:
            if isinstance(message, events.Compose | events.Mount):
                raise
            self.warn(errors.describe(error))

    def _handle_exception(self, error: Exception) -> None:
        """Textual has ended the widget that raised. Only its pane or dialog goes with it."""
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
