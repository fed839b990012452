// The sound of a timer. A browser allows it only once the page has been tapped.

const BEEPS = [0, 0.25, 0.5];
const REPEAT_MS = 1500;
let audio;
let lastRing = -Infinity;

export const canSound = () => audio?.state === "running";

export function allowSound(onChange) {
  const allow = () => {
    if (!window.AudioContext) return;
    audio ??= Object.assign(new AudioContext(), { onstatechange: onChange });
    if (!canSound()) audio.resume().catch(() => {});
  };
  for (const gesture of ["click", "keydown"]) document.addEventListener(gesture, allow, { capture: true });
}

export function ring() {
  if (performance.now() - lastRing < REPEAT_MS) return;
  lastRing = performance.now();
  if (navigator.userActivation?.hasBeenActive) navigator.vibrate?.([200, 100, 200]);
  if (!canSound()) return;
  // Otherwise an iPhone's silent switch mutes it.
  if (navigator.audioSession) navigator.audioSession.type = "playback";
  for (const delay of BEEPS) {
    const tone = new OscillatorNode(audio, { type: "square", frequency: 880 });
    tone.connect(new GainNode(audio, { gain: 0.3 })).connect(audio.destination);
    tone.start(audio.currentTime + delay);
    tone.stop(audio.currentTime + delay + 0.15);
  }
}
