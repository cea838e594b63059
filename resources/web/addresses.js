// A conversation's address. `viewmodel/page/files.py` makes the same ones.

export const LIST = '/';
const DOTS = /^\.\.?$/; // a browser takes these for folders however they are escaped

function segment(name) {
  if (DOTS.test(name)) return `=${name}`;
  return encodeURIComponent(name.toWellFormed()).replace(/[!'()*]/g, mark => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`);
}

export const conversationAddress = (agent, conversation) => `/c/${segment(agent)}/${segment(conversation)}`;
export const addressOf = ({ agent, conversation }) => (conversation ? conversationAddress(agent, conversation) : LIST);
