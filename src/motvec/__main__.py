"""`python -m motvec`."""

from motvec.cli.app import main

if __name__ == "__main__":
    main()
