"""Loads the probe into the STACK that the app's lines name, and leaves the import path as it was."""

import os
import sys

folder = os.path.dirname(os.path.realpath(__file__))
wrote_no_bytecode = sys.dont_write_bytecode
sys.path.insert(0, folder)
# In a container, cached bytecode would belong to root, and could not be deleted from outside.
sys.dont_write_bytecode = True
try:
    from webscope_probe import servers

    servers.attach(globals()["STACK"])
finally:
    sys.dont_write_bytecode = wrote_no_bytecode
    sys.path.remove(folder)
