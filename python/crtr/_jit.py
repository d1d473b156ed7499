"""Numba's compiler, as it is set up for a user's methods."""

from typing import Any

import numba
from numba.core import compiler, compiler_machinery, ir, postproc, untyped_passes


@compiler_machinery.register_pass(mutates_CFG=False, analysis_only=False)
class _UseAfterYield(compiler_machinery.FunctionPass):
    """Numba never frees an array whose last use is a `yield`, which costs gigabytes in a minute."""

    _name = "crtr_use_after_yield"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        if not state.func_ir.is_generator:
            return False
        for block in state.func_ir.blocks.values():
            for place, step in reversed(list(enumerate(block.body))):
                if isinstance(step, ir.Assign) and isinstance(step.value, ir.Yield):
                    use = ir.Assign(step.value.value, block.scope.make_temp(step.loc), step.loc)
                    block.body.insert(place + 1, use)
        postproc.PostProcessor(state.func_ir).run()
        return True


class _Pipeline(compiler.CompilerBase):
    def define_pipelines(self) -> list[Any]:
        passes = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        passes.add_pass_after(_UseAfterYield, untyped_passes.IRProcessing)
        passes.finalize()
        return [passes]


def jit(function: Any) -> Any:
    """For calls from compiled code. A wrong index raises an error there, as it does in Python."""
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return numba.njit(function, boundscheck=True, pipeline_class=_Pipeline, **options)
