"""The size of a plain install, from a wheel and from a git URL, and whether it spares fastText.

The last commit is what is installed from git. fastText is compiled, which needs a C++ compiler.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from measuring import run

ROOT = Path(__file__).resolve().parents[1]
FASTTEXT = "fasttext==0.9.3"
BOTH_WORK = """
import sys, fasttext, motvec
text, folder = sys.argv[1:]
assert len(motvec.build_corpus(text, folder)) == 1
assert "fromage" in fasttext.train_unsupervised(text, dim=8, bucket=100, minCount=1, thread=1)
"""


def environment(folder: Path) -> Path:
    run([sys.executable, "-m", "venv", folder])
    return folder / "bin" / "python"


def install(python: Path, requirement: object) -> None:
    run([python, "-m", "pip", "install", "--quiet", requirement])


def megabytes(folder: Path) -> float:
    """On disk, with the bytecode that pip compiles and the environment's own pip."""
    return int(run(["du", "-sk", folder]).output.split()[0]) * 1024 / 1e6


def both_work(python: Path, work: Path) -> None:
    text = work / "texte.txt"
    text.write_text("Le fromage de chèvre est affiné dans une cave fraîche et humide.\n", "utf-8")
    run([python, "-c", BOTH_WORK, text, python.parents[1] / "corpus"])


def main() -> None:
    with TemporaryDirectory() as scratch:
        work = Path(scratch)
        run([sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", work, ROOT])
        [wheel] = work.glob("motvec-*.whl")
        for name, requirement in {"wheel": wheel, "git": f"git+{ROOT.as_uri()}"}.items():
            install(python := environment(work / name), requirement)
            print(f"From {name}: {megabytes(work / name):.0f} MB", flush=True)

        install(python, FASTTEXT)
        both_work(python, work)
        print("motvec, then fastText: both work", flush=True)

        install(python := environment(work / "fasttext"), FASTTEXT)
        install(python, wheel)
        both_work(python, work)
        print("fastText, then motvec: both work", flush=True)

        install(python := environment(work / "numpy"), "numpy")
        run([python, "-m", "pip", "install", "--quiet", "--no-deps", wheel])
        print(f"With NumPy alone: {megabytes(work / 'numpy'):.0f} MB")


if __name__ == "__main__":
    main()
