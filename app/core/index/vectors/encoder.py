"""A text as a unit vector: the mean of a sentence model's token vectors."""

import os

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer, Truncation

from ...system.errors import BadInput
from ...system.text import shorten
from . import locations

Vector = NDArray[np.float32]

_MAX_TOKENS = 256


class Encoder:
    """The embedding model, loaded from a folder."""

    def __init__(self, folder: str, *, threads: int = 1) -> None:
        # Otherwise it keeps a device id and reports to its maker, from the moment it is imported.
        # See 6d1ea848.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = threads, 4
        self._folder = folder
        # Neither library has a common class for its errors.
        try:
            tokenizer = Tokenizer.from_file(os.path.join(folder, locations.TOKENIZER))
            tokenizer.padding, tokenizer.truncation = None, Truncation(max_length=_MAX_TOKENS)
            self._tokenizer = tokenizer.compile()
            self._session = onnxruntime.InferenceSession(
                os.path.join(folder, locations.MODEL), options, ["CPUExecutionProvider"]
            )
        except Exception as error:
            raise self._unusable(error) from None

    def encode(self, text: str) -> Vector:
        """One at a time: in a batch, a quantised model's result depends on the other texts."""
        ids = np.array([self._tokenizer.encode(text.encode(errors="replace").decode()).ids])
        given = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        try:
            wanted = {one.name: given[one.name] for one in self._session.get_inputs()}
            vector: Vector = self._session.run(None, wanted)[0][0].mean(axis=0)
            vector /= np.linalg.norm(vector)
            return vector
        except Exception as error:
            raise self._unusable(error) from None

    def _unusable(self, error: Exception) -> BadInput:
        cause = shorten(" ".join(str(error).split()), 200)
        advice = f"remove {locations.folder()} and run `ktw cache --embed`"
        is_installed = self._folder == locations.folder()
        return BadInput(
            f"the embedding model cannot be used ({cause}){f'; {advice}' * is_installed}"
        )
