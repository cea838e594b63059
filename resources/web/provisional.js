// The view as a browser shows it: the lab's, amended with what the lab cannot know yet.
// That is a dead socket, a conversation that the person has just gone to, and gestures that still wait.

import { addressOf, conversationAddress, LIST } from './addresses.js';
import { view } from './state.js';
import { look } from './widgets.js';

const NONE = [];
const placeholderFor = group => look.labels['message-agent'].replace('{agent}', () => group.name);
const belongsTo = (address, group) => address.startsWith(conversationAddress(group.agent, ''));

// Lists the conversations that were begun with no connection, and says what waits in each.
function withWaiting(group, waiting) {
  const listed = new Set(group.conversations.map(item => conversationAddress(group.agent, item.conversation)));
  const messagesAt = address => waiting.filter(({ type, at }) => type === 'say' && at === address);
  const begun = waiting.filter(({ type, at }) => type === 'start' && belongsTo(at, group) && !listed.has(at)).reverse().map(({ at }) => {
    const conversation = decodeURIComponent(at.split('/').at(-1));
    return { conversation, title: messagesAt(at)[0]?.text || look.labels['new-conversation'], tone: 'muted', join: { id: `join:${group.agent}/${conversation}` } };
  });
  const conversations = [...begun, ...group.conversations].map(item =>
    (messagesAt(conversationAddress(group.agent, item.conversation)).length ? { ...item, note: look.offline.waiting.text } : item));
  return { ...group, conversations };
}

// With no connection, a search can still go through the titles and previews.
function narrowed(groups, query) {
  const matches = item => `${item.title}\n${item.preview ?? ''}`.toLowerCase().includes(query.trim().toLowerCase());
  return groups.map(group => ({ ...group, conversations: group.conversations.filter(matches) }));
}

function ahead(place, groups, isOffline) {
  const group = groups.find(each => belongsTo(place, each));
  const item = group?.conversations.find(each => conversationAddress(group.agent, each.conversation) === place);
  const inConversation = place !== LIST, tone = item?.tone ?? 'accent';
  return {
    conversation: inConversation ? (item?.conversation ?? place) : '',
    title: look.name || group?.name || view.title,
    tone,
    anchor: inConversation ? { text: item?.title ?? look.labels['new-conversation'], tone, icon: view.anchor?.icon } : null,
    notice: inConversation ? look.offline[isOffline ? 'waiting_notice' : 'opening_notice'] : null,
    composer: { ...view.composer, placeholder: group ? placeholderFor(group) : look.labels.composer, stop: null, pictures: NONE },
    banners: NONE, facts: NONE, manage: NONE, older: null, loading_older: false,
  };
}

// `outage` is false while the socket is up.
export function provisionalView(place, waiting, outage) {
  const shown = { ...view };
  if (outage) {
    const query = waiting.findLast(gesture => gesture.type === 'search')?.text;
    shown.groups = view.groups.map(group => withWaiting(group, waiting));
    if (query) Object.assign(shown, { groups: narrowed(shown.groups, query), search: { query } });
  }
  if (place !== addressOf(view)) Object.assign(shown, ahead(place, shown.groups, outage));
  if (place === LIST) {
    shown.title = look.name || look.labels.conversations;
    if (view.composer.enabled) shown.composer = { ...shown.composer, placeholder: placeholderFor(view.first_agent) };
  }
  if (outage) {
    const { banner, connection } = look.offline;
    Object.assign(shown, { live: false, connection, banners: [{ ...banner, text: outage.refusal || banner.text }] });
  }
  return shown;
}
