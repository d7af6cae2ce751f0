"""Importing a spreadsheet, in two halves. Neither knows a database.

Reading (`sheet.py`) goes from a file to a grid of cells, to typed rows, to trays.
Comparing (`plan.py`) holds those trays against the ledger, and gives the events to store.
"""
