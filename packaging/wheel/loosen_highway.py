"""Lets conda-forge's Highway load on systems older than GCC 12: loosen_highway.py LIBRARY.

It asks libgcc for one function of 16-bit floats, to print vectors with. crtr never prints any, so
the function becomes optional.
"""

import sys
from pathlib import Path

import lief

VERSION = "GCC_12.0.0"
FUNCTION = "__extendhfdf2"


def main() -> None:
    path = Path(sys.argv[1]).resolve()
    library = lief.ELF.parse(path)
    libgcc = library.find_version_requirement("libgcc_s.so.1")
    newer = [each for each in library.imported_symbols if VERSION in str(each.symbol_version)]
    if not newer:
        return
    [symbol] = newer
    assert symbol.name == FUNCTION, symbol.name
    symbol.binding = lief.ELF.Symbol.BINDING.WEAK
    symbol.symbol_version.as_global()
    libgcc.remove_aux_requirement(VERSION)
    path.unlink()  # It is a hard link into conda's cache.
    library.write(str(path))


if __name__ == "__main__":
    main()
