"""Working through a checklist of cases."""
