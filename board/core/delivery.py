"""How words get to an agent. Apart from `shapes`, which is too slow for `send` to import."""

from typing import Literal

# "kept" is an answer that awaits those to its dialog's other questions.
Delivery = Literal["kept", "sent", "delivered", "not-delivered", "unknown", "taken-back"]
# When an instruction is read: at once by an idle agent, within the running turn, or after it.
Mode = Literal["now", "steer", "queue"]
