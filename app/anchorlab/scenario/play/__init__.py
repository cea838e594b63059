"""Playing scenarios to a person: as stories, and as a checklist of cases."""
