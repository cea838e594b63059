"""The world: surfaces, the runtime and Realm on one clock. Only an action changes it, and it can be pickled."""

from random import Random
from typing import TYPE_CHECKING

from anchorlab.agents.builtin import profiles_with
from anchorlab.agents.reply import files_in
from anchorlab.clock import Clock, Timers
from anchorlab.protocol import frames
from anchorlab.protocol.observer import Hooks
from anchorlab.realm.realm import Realm
from anchorlab.realm.store import RealmStore
from anchorlab.runtime.runtime import Runtime
from anchorlab.runtime.store import RuntimeStore
from anchorlab.sim import actions, console
from anchorlab.sim.actions import Action, CannotApply, Timed
from anchorlab.sim.conversations import erase_from_surfaces
from anchorlab.sim.flaws import parts_with
from anchorlab.sim.history import preload
from anchorlab.sim.invariants.monitor import Monitor
from anchorlab.sim.links import Link
from anchorlab.sim.model_agent import ModelAgent
from anchorlab.sim.outside import OutsideWorld
from anchorlab.sim.remote import RemoteSurface
from anchorlab.sim.setup import Setup
from anchorlab.sim.surfaces import Surface
from anchorlab.sim.trace import Trace
from anchorlab.surface.client import SurfaceClient
from anchorlab.workspace.database import StorageError, Workspace

if TYPE_CHECKING:
    from anchorlab.sim.audits.auditor import Auditor


class World:
    def __init__(self, setup: Setup | None = None, workspace: Workspace | None = None) -> None:
        self.setup = setup = setup or Setup()
        self.workspace = workspace = workspace or Workspace.in_memory()
        self.clock, self.hooks, self.trace = Clock(setup.start_ms), Hooks(), Trace()
        self.profiles = profiles_with(setup.agents)
        # The owners' tables, for those who may see everything.
        self.runtime_store, self.realm_store = RuntimeStore(workspace), RealmStore(workspace)
        self.surfaces: dict[str, Surface] = {}
        self.remotes: dict[str, RemoteSurface] = {}
        self.links: dict[str, Link] = {}
        self.runtime: Runtime | None = None
        self.realm: Realm | None = None
        self.outside = OutsideWorld(workspace, self.clock, self.hooks)
        self._authors_pictures: dict[str, bytes] = {}  # those in scripted replies, which the agent can show
        self.model_agent = ModelAgent(self.profiles, self._authors_pictures, "")
        self._parts = parts_with(setup.flaws)
        self._timers: dict[str, Timers] = {}
        for history in setup.history:
            preload(workspace, history, setup.start_ms, setup.sizes)
        self.monitor = Monitor(self)
        self.auditor: Auditor | None = None
        if setup.audit:
            from anchorlab.sim.audits import auditor  # most runs never load the rules

            self.auditor = auditor.Auditor(self)
        self._launch_realm()
        self._launch_runtime()

    @property
    def elapsed_ms(self) -> int:
        return self.clock.now_ms - self.setup.start_ms

    def link(self, name: str) -> Link:
        if name not in self.links:
            listener = self._realm_if_up if name == "realm" else self._runtime_if_up
            self.links[name] = Link(name, listener, self.clock, self.hooks, self.trace, self.setup.seed)
            self.links[name].tap = self.auditor.tapped_peers if self.auditor else None
        return self.links[name]

    def is_running(self, node: str) -> bool:
        if node in ("runtime", "realm"):
            return (self.runtime if node == "runtime" else self.realm) is not None
        return node in self.surfaces and self.surfaces[node].client is not None

    def picture(self, picture_id: str) -> bytes | None:
        """The bytes of a picture in any thread, from whichever owner has them."""
        held = self.runtime_store.pictures.get(picture_id=picture_id)
        return held or self.realm_store.pictures.get(picture_id=picture_id)

    def apply(self, action: Action) -> None:
        """Apply an action now. Raises `CannotApply` if the action makes no sense now."""
        try:
            self._dispatch(action)
        except StorageError as error:
            raise CannotApply(str(error)) from error
        self.trace.add((self.clock.now_ms, action))
        for hook in self.hooks.acted:
            hook(action)

    def replay(self, timed: Timed) -> None:
        self.clock.run_to(timed.at_ms, timed.ticks)
        self.apply(timed.action)

    def healing(self) -> list[Action]:
        """The actions that undo every fault. A crashed surface is its user's to relaunch."""
        return [
            *(actions.Heal(name) for name, link in self.links.items() if link.faults),
            *(actions.Thaw(name) for name, surface in self.surfaces.items() if surface.frozen),
            *(actions.Launch(node) for node in ("realm", "runtime") if not self.is_running(node)),
        ]

    def _dispatch(self, action: Action) -> None:
        match action:
            case actions.Transmit():
                self._remote(action.surface).transmit(action.frame)
            case actions.ModelChunk():
                self.model_agent.feed(action.turn_id, action.chunk)
            case actions.OnSurface():
                if isinstance(action, actions.Say):
                    self._authors_pictures.update((file.picture.id, file.data) for file in files_in(action.reply))
                self._running_surface(action.surface).perform(action)
            case actions.OnLink():
                self.link(action.link).apply(action)
            case actions.Launch():
                self._launch(action)
            case actions.Crash():
                self._crash(action.node)
            case actions.Freeze():
                self._running_surface(action.surface).freeze()
            case actions.Thaw() if action.surface in self.surfaces:
                self.surfaces[action.surface].thaw()
            case actions.EditRemote():
                self._running_realm().edit((action.agent, action.conversation), action.key, action.value)
            case actions.Invalidate():
                self._running_realm().bar((action.agent, action.conversation), action.key, action.reason)
            case actions.RenameConversation():
                key = action.agent, action.conversation
                console.ask(self._running_runtime(), frames.Rename, key, title=action.title)
            case actions.DeleteConversation():
                key = action.agent, action.conversation
                console.ask(self._running_runtime(), frames.Delete, key)
                erase_from_surfaces(
                    self.workspace, key, spare=[name for name in self.surfaces if self.is_running(name)]
                )
            case actions.Connect():
                self._remote(action.surface).connect()
            case actions.Disconnect():
                self._remote(action.surface).disconnect()
            case actions.UseModel():
                self.model_agent.model = action.model
                if self.runtime is not None:
                    self.runtime.directory.changed()

    def _launch(self, action: actions.Launch) -> None:
        node = action.node
        if self.is_running(node):
            raise CannotApply(f"{node} is already running")
        if node in self.remotes:
            raise CannotApply(f"{node} is another program")
        if node == "runtime":
            self._launch_runtime()
        elif node == "realm":
            self._launch_realm()
        else:
            link, timers = self.link(node), Timers(self.clock)
            link.user_id = action.user
            surface = self.surfaces.setdefault(node, Surface(node, link))
            random = Random(f"{self.setup.seed} {node} {surface.launches}")
            client = self._parts[SurfaceClient](
                node, self.workspace, link.dial, timers, random, self.hooks, self._parts
            )
            surface.launch(client, timers)

    def _launch_runtime(self) -> None:
        timers = self._timers["runtime"] = Timers(self.clock)
        self.model_agent = ModelAgent(self.profiles, self._authors_pictures, self.model_agent.model)
        random, dial = Random(f"{self.setup.seed} runtime {self.elapsed_ms}"), self.link("realm").dial
        self.runtime = Runtime(
            self.workspace,
            timers,
            self.hooks,
            self.auditor.tapped_agents(self.model_agent) if self.auditor else self.model_agent,
            self.outside,
            self.setup.busy,
            self.setup.sizes,
            self._parts,
            dial,
            random,
        )
        self.runtime.start()

    def _launch_realm(self) -> None:
        timers = self._timers["realm"] = Timers(self.clock)
        self.realm = self._parts[Realm](self.workspace, timers, self.setup.sizes)

    def _crash(self, node: str) -> None:
        if not self.is_running(node):
            raise CannotApply(f"{node} is not running")
        if node == "runtime":
            self.runtime, self.model_agent = (
                None,
                ModelAgent(self.profiles, self._authors_pictures, self.model_agent.model),
            )
            self._timers.pop(node).destroy()
            for link in self.links.values():
                link.abandon(at_runtime=True)
        elif node == "realm":
            self.realm = None
            self._timers.pop(node).destroy()
            self.link("realm").abandon(at_runtime=False)
        else:
            self.surfaces[node].end("crashed")

    def _running_surface(self, name: str) -> Surface:
        if not self.is_running(name):
            raise CannotApply(f"{name} is not running")
        return self.surfaces[name]

    def _running_runtime(self) -> Runtime:
        if self.runtime is None:
            raise CannotApply("runtime is not running")
        return self.runtime

    def _running_realm(self) -> Realm:
        if self.realm is None:
            raise CannotApply("realm is not running")
        return self.realm

    def _remote(self, name: str) -> RemoteSurface:
        if name in self.surfaces:
            raise CannotApply(f"{name} is one of the lab's own surfaces")
        if name not in self.remotes:
            self.remotes[name] = RemoteSurface(self.link(name))
        return self.remotes[name]

    def _runtime_if_up(self) -> Runtime | None:
        return self.runtime

    def _realm_if_up(self) -> Realm | None:
        return self.realm
