"""A team's real chat app under the lab's faults: the stand-in model, the relay, and the judging. It knows no Qt."""
