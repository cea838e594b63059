"""Everything that plugs into the lab. A feature gets the lab as a `Host`, and adds its own commands."""

from anchorlab.ui.application.lab import Lab
from anchorlab.ui.application.run_commands import RunCommands
from anchorlab.ui.checklist.controller import ChecklistController
from anchorlab.ui.own_app.controller import OwnAppController
from anchorlab.ui.recent_runs.controller import RecentRuns
from anchorlab.ui.recording.run_saver import RunSaver
from anchorlab.ui.stories.controller import StoryController


class Features:
    """The features that the first chat window does not need. They are loaded once it is up."""

    def __init__(self, lab: Lab) -> None:
        self.run_commands = RunCommands(lab)
        self.recent_runs = RecentRuns(lab)
        self.stories = StoryController(lab)
        self.run_saver = RunSaver(lab)
        self.checklist = ChecklistController(lab, self.stories, self.run_saver)
        self.own_app = OwnAppController(lab)
        lab.error_reporter.report_wanted.connect(self.run_saver.save_bug_report)
        lab.deleted_from_file.connect(self.recent_runs.erase)
