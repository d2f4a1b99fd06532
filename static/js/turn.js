// Tells somebody that the table is waiting on them: by the tab's title, a buzz and, if wanted, a chime.
{
  const PREFIX = "Your turn · ";
  const OWN_DOING = 3000;
  const IN_THE_BACKGROUND = 8000;
  const tabs = () => document.getElementById("tabs").dataset;
  let [turn, tapped] = [tabs().turn, -Infinity];
  let audio;

  // Browsers allow sound only after a tap on the page.
  const tuneUp = () => localStorage.chime && (audio ??= new AudioContext()).resume();
  const chime = () => {
    if (!localStorage.chime || audio?.state !== "running") return;
    [660, 880].forEach((frequency, beat) => {
      const [note, volume, at] = [new OscillatorNode(audio, { frequency }), audio.createGain(), audio.currentTime + beat / 7];
      volume.gain.setValueAtTime(0.2, at).exponentialRampToValueAtTime(0.001, at + 0.5);
      note.connect(volume).connect(audio.destination);
      note.start(at);
      note.stop(at + 0.5);
    });
  };

  const hear = (now) => {
    document.title = (now ? PREFIX : "") + document.title.replace(PREFIX, "");
    if (now && now !== turn && performance.now() - tapped > OWN_DOING) {
      if (navigator.userActivation?.hasBeenActive !== false) navigator.vibrate?.([120, 80, 120]);
      chime();
    }
    turn = now;
  };

  setInterval(async () => {
    if (!document.hidden) return;
    const answer = await fetch(tabs().ask, { headers: { "HX-Request": "true" } }).then((sent) => sent.json()).catch(() => null);
    if (document.hidden && typeof answer?.turn === "string") hear(answer.turn);
  }, IN_THE_BACKGROUND);
  addEventListener("live:updated", () => hear(tabs().turn));
  addEventListener("form:sending", () => (tapped = performance.now()));
  addEventListener("click", tuneUp);

  const wanted = () => document.getElementById("chime");
  const showWanted = () => wanted() && (wanted().checked = wanted().defaultChecked = Boolean(localStorage.chime));
  addEventListener("change", async ({ target }) => {
    if (target !== wanted()) return;
    localStorage.chime = target.checked ? "on" : "";
    await tuneUp();
    chime();
  });
  addEventListener("page:opened", () => ((turn = tabs().turn), showWanted()));
  showWanted();
}
