"""Names the code that plays a case, by a version that changes only when its games do."""

from oddsaudit.base.fingerprint import code_hash
from oddsaudit.model.game import Case
from oddsaudit.model.registry import load_part


def kernel_of(case: Case) -> str:
    """Name the kernel that plays a case, with its version, such as "fair_top 1".

    The name is the module's, unless it declares a `NAME`. For a rules file, the hash of its code
    follows. A simulator that declares no version is known by the hash of its own code.
    """
    simulator = load_part(case.game, "simulator")
    kernel = simulator.kernel_for(case.params) if hasattr(simulator, "kernel_for") else simulator
    if not hasattr(kernel, "VERSION"):
        return f"code {code_hash(simulator.__name__)}"
    name = getattr(kernel, "NAME", kernel.__name__.rpartition(".")[2])
    return f"{name} {kernel.VERSION} {case.params.CODE}".strip()
