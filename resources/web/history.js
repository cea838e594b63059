// The browser's history: the list, and one conversation on top of it. So Back from any conversation leads to the list.

import { LIST } from './addresses.js';

let returning = false;
const url = address => address + location.search;

export function showAddress(address) {
  if (returning || location.pathname === address) return;
  if (address === LIST) {
    returning = true;
    history.back();
  } else if (location.pathname === LIST) history.pushState('conversation', '', url(address));
  else history.replaceState('conversation', '', url(address));
}

// `moved` is told where Back or Forward has led, or null once the page's own step back is done. It calls `showAddress`.
export function watchHistory(moved) {
  const opened = location.pathname;
  if (opened !== LIST && history.state !== 'conversation') {
    history.replaceState(null, '', url(LIST));
    history.pushState('conversation', '', url(opened));
  }
  addEventListener('popstate', () => {
    const address = returning ? null : location.pathname;
    returning = false;
    moved(address);
  });
}
