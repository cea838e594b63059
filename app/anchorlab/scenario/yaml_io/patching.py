"""Changing YAML that a person wrote, and keeping its comments and layout."""

from textwrap import indent
from typing import Any

import yaml

from anchorlab.scenario.yaml_io.scalars import normal_name
from anchorlab.scenario.yaml_io.writer import serialize

_Change = tuple[int, int, str]  # a span of the text, and what takes its place
_Pair = tuple[yaml.Node, yaml.Node]


def patched(written: str, before: str, after: str) -> str:
    """Make in `written` the change that turns `before` into `after`, both of which are the writer's own spelling."""
    try:
        nodes: list[Any] = [yaml.compose(text, yaml.BaseLoader) for text in (written, before, after)]
        changes = _Patcher(written).changes(*nodes)
    except yaml.YAMLError:  # it uses an alias from another part of the file
        changes = None
    if changes is None:
        return rewritten(written, after)
    text = written
    for start, end, new in sorted(changes, key=lambda change: change[:2])[::-1]:
        text = text[:start] + new + text[end:]
    return rewritten(written, text)


def rewritten(written: str, new: str) -> str:
    """The new text, under the comments of the written one that it lacks."""
    kept = comments_in(new)
    return "".join(f"{comment}\n" for comment in comments_in(written) if comment not in kept) + new


def comments_in(text: str) -> list[str]:
    """Find the comments, which are all that lies between YAML's tokens."""
    if "#" not in text:
        return []
    gaps, end = [], 0
    try:
        tokens: Any = yaml.scan(text, yaml.BaseLoader)
        for token in tokens:
            gaps.append(text[end : token.start_mark.index])
            end = max(end, token.end_mark.index)
    except yaml.YAMLError:
        gaps = [line for line in text.splitlines() if line.lstrip().startswith("#")]
    return [line[line.index("#") :].rstrip() for gap in gaps for line in gap.splitlines() if "#" in line]


def has_alias(text: str) -> bool:
    return "*" in text and any(isinstance(token, yaml.AliasToken) for token in yaml.scan(text, yaml.BaseLoader))


class _Patcher:
    def __init__(self, text: str) -> None:
        self._text = text

    def changes(self, written: yaml.Node, before: yaml.Node, after: yaml.Node) -> list[_Change] | None:
        """List the edits that make the change in one node. None if the node must be replaced whole."""
        nodes = (written, before, after)
        if _content(before) == _content(after):
            return []
        if all(isinstance(node, yaml.MappingNode) for node in nodes):
            return self._in_mapping(written, _pairs(before), _pairs(after))
        if all(isinstance(node, yaml.SequenceNode) and len(node.value) == len(after.value) for node in nodes):
            found = [self.changes(*items) for items in zip(written.value, before.value, after.value, strict=True)]
            return None if None in found else [change for changes in found for change in changes or ()]
        return None

    def _in_mapping(
        self, mapping: yaml.Node, before: dict[str, _Pair], after: dict[str, _Pair]
    ) -> list[_Change] | None:
        written, is_flow = _pairs(mapping), bool(getattr(mapping, "flow_style", False))
        removed = before.keys() - after.keys()
        if not written or not before.keys() <= written.keys() or (is_flow and removed):
            return None
        column = mapping.value[0][0].start_mark.column
        between = ", " if is_flow else "\n" + " " * column
        changes = [(written[name][0].start_mark.index, self._next_word(written[name][1]), "") for name in removed]
        for position, (name, pair) in enumerate(after.items()):
            inner = self.changes(written[name][1], before[name][1], pair[1]) if name in before else None
            if inner is not None:
                changes += inner
                continue
            text = _pair_text(pair, is_flow, column)
            following = next((written[other][0] for other in list(after)[position:] if other in written), None)
            if name in written:
                changes.append((written[name][0].start_mark.index, self._end(written[name][1]), text))
            elif following is not None:
                changes.append((following.start_mark.index, following.start_mark.index, text + between))
            else:
                end = self._end(mapping.value[-1][1])
                end = end if is_flow else (self._text + "\n").index("\n", end)  # past that line's comment
                changes.append((end, end, between + text))
        return changes

    def _end(self, node: yaml.Node) -> int:
        """Where the node's last word ends. YAML's own mark runs on to the next key."""
        if isinstance(node, yaml.CollectionNode) and not node.flow_style:
            return self._end(node.value[-1][1] if isinstance(node, yaml.MappingNode) else node.value[-1])
        return len(self._text[: node.end_mark.index].rstrip())

    def _next_word(self, node: yaml.Node) -> int:
        return len(self._text) - len(self._text[self._end(node) :].lstrip())


def _pairs(mapping: yaml.Node) -> dict[str, _Pair]:
    return {normal_name(str(key.value)): (key, value) for key, value in mapping.value}


def _content(node: yaml.Node) -> object:
    if isinstance(node, yaml.MappingNode):
        return [(key.value, _content(value)) for key, value in node.value]
    return [_content(item) for item in node.value] if isinstance(node, yaml.SequenceNode) else node.value


def _pair_text(pair: _Pair, is_flow: bool, column: int) -> str:
    text = serialize(yaml.MappingNode("tag:yaml.org,2002:map", [pair], flow_style=is_flow)).strip()
    return text[1:-1] if is_flow else indent(text, " " * column).lstrip()
