// Plays the storyboard's beats one at a time. With no clip, or one that the browser cannot decode, a beat is its still.

const byId = id => document.getElementById(id);
const [player, clip, still] = ['player', 'clip', 'still'].map(byId);
const figures = [...document.querySelectorAll('figure')];
const phone = matchMedia('(max-width: 700px) and (orientation: portrait)');
const calm = matchMedia('(prefers-reduced-motion: reduce)');
const STILL_MS = 4000, SWIPE_PX = 50;
let current = 0, playsOn = false, timer = 0, touchedX = 0;

const bars = figures.map((figure, index) => {
  const bar = byId('beats').appendChild(document.createElement('button'));
  bar.ariaLabel = `${figure.dataset.number} ${figure.querySelector('span').textContent}`;
  bar.onclick = () => show(index);
  figure.onclick = () => show(index);
  return bar;
});

function clipOf(figure) {
  const data = figure.querySelector(`script[data-shape=${phone.matches ? 'tall' : 'wide'}]`) ?? figure.querySelector('script');
  if (!data) return '';
  data.url ??= URL.createObjectURL(new Blob([Uint8Array.from(atob(data.text), letter => letter.charCodeAt(0))], { type: data.type }));
  return data.url;
}

function drawProgress(share) {
  bars.forEach((bar, index) => bar.style.setProperty('--done', `${100 * (index === current ? share : Number(index < current))}%`));
}

function showStill() {
  const picture = [...figures[current].querySelectorAll('picture')].at(-1);
  still.src = (phone.matches && picture.querySelector('source')?.srcset) || picture.querySelector('img').src;
  still.alt = picture.querySelector('img').alt;
  still.hidden = false;
  clip.hidden = true;
  drawProgress(1);
  clearTimeout(timer);
  timer = setTimeout(endBeat, STILL_MS);
}

function show(index, moves = playsOn || !calm.matches) {
  current = Math.max(0, Math.min(figures.length - 1, index));
  const figure = figures[current], url = moves ? clipOf(figure) : '';
  clearTimeout(timer);
  player.hidden = false;
  byId('caption').textContent = 'card' in figure.dataset ? '' : figure.querySelector('span').textContent;
  byId('back').disabled = current === 0;
  byId('next').disabled = current === figures.length - 1;
  if (!url) {
    clip.pause();
    showStill();
    return;
  }
  keepLastFrame();
  drawProgress(0);
  clip.muted = !navigator.userActivation?.hasBeenActive; // browsers play no sound before the first click
  clip.src = url;
  clip.play().catch(error => error.name === 'AbortError' || showStill());
}

// The next clip takes a moment to load, and the screen must not blink meanwhile.
function keepLastFrame() {
  if (clip.hidden || !clip.videoWidth) return;
  const canvas = Object.assign(document.createElement('canvas'), { width: clip.videoWidth, height: clip.videoHeight });
  canvas.getContext('2d').drawImage(clip, 0, 0);
  still.src = canvas.toDataURL('image/jpeg', 0.9);
  still.hidden = false;
}

function endBeat() {
  if (playsOn && current < figures.length - 1) show(current + 1);
  else setPlaying(false);
}

function setPlaying(playing) {
  const hadFocus = [byId('play'), byId('pause')].includes(document.activeElement);
  playsOn = playing;
  byId('play').hidden = playing;
  byId('pause').hidden = !playing;
  if (hadFocus) byId(playing ? 'pause' : 'play').focus();
}

function play() {
  setPlaying(true);
  if (clip.hidden || clip.ended) show(current === figures.length - 1 ? 0 : current + Number(clip.ended));
  else clip.play();
}

function pause() {
  setPlaying(false);
  clip.pause();
}

const goBack = () => show(current - 1);
const goOn = () => current < figures.length - 1 && show(current + 1);

clip.onplaying = () => { [clip.hidden, still.hidden] = [false, true]; };
clip.ontimeupdate = () => { if (!clip.hidden) drawProgress(clip.currentTime / clip.duration || 0); };
clip.onended = endBeat;
clip.onerror = showStill;
phone.onchange = () => player.hidden || show(current);
byId('back').onclick = goBack;
byId('next').onclick = byId('screen').onclick = goOn;
byId('play').onclick = play;
byId('pause').onclick = pause;
byId('all').onclick = () => { pause(); player.hidden = true; };
player.addEventListener('touchstart', event => { touchedX = event.changedTouches[0].clientX; }, { passive: true });
player.addEventListener('touchend', event => {
  const moved = event.changedTouches[0].clientX - touchedX;
  if (Math.abs(moved) > SWIPE_PX) (moved < 0 ? goOn : goBack)();
});
addEventListener('keydown', event => {
  const space = event.target.closest('button') ? undefined : goOn;
  const act = { ArrowRight: goOn, PageDown: goOn, ' ': space, ArrowLeft: goBack, PageUp: goBack }[event.key];
  if (player.hidden) return event.key === 'Escape' && show(current);
  return act?.();
});

setPlaying(false);
show(0, false);
show(0);
