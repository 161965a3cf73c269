"""From a learning management system's download, and back into its grade sheet.

Start at `collect.py` and `export.py`. Each system's facts are in the module named after it, in the
form that `system.py` describes.
"""
