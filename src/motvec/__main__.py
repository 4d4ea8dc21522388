"""The entry point of `motvec` and `python -m motvec`."""

import sys


def main() -> None:
    try:
        from motvec.cli import app
    except ModuleNotFoundError as error:  # motvec was installed with NumPy alone
        sys.exit(f"Error: the command needs {error.name}. Install motvec without --no-deps.")
    except KeyboardInterrupt:
        sys.stderr.write("Stopped.\n")
        sys.exit(130)
    app.main()


if __name__ == "__main__":
    main()
