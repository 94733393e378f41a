#!/usr/bin/env python3
from portal.command import main

if __name__ == "__main__":
    main()
