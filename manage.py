#!/usr/bin/env python3
from firefly.cli import main

if __name__ == "__main__":
    main()
