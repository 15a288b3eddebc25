"""The sizes past which an episode gets a quick `invalid`, or a tool error, that names the limit."""

MIB = 1 << 20

MAX_ACTION_BYTES = 4 * MIB
MAX_CALLS_PER_ACTION = 256
MAX_ANSWER_CHARACTERS = 20_000
MAX_ANSWER_NESTING = 200
MAX_CODE_BYTES = MIB
MAX_RESULT_BYTES = 64 * MIB
MAX_SHOWN_CHARACTERS = 16_000
"""The default of the setting `max_output_chars`."""
LEAST_SHOWN_CHARACTERS = 200
MAX_OBSERVATION_CHARACTERS = 1_000_000


def exceeds_bytes(text: str, limit: int) -> bool:
    """Whether `text` takes more than `limit` bytes as UTF-8."""
    if len(text) * 4 <= limit:
        return False
    return len(text) > limit or len(text.encode("utf-8", "surrogatepass")) > limit
