"""The tester's desk: checks, scenarios, bug reports and checklists."""
