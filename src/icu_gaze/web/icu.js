// Drives a head that `icu run --port N` serves. docs/conversation.md has an example.

const RETRY = 1000; // milliseconds
const LEVEL_PERIOD = 20; // milliseconds

export class Robot {
  #socket;
  #url;
  #calls = new Map();
  #count = 0;
  #events = new EventTarget();
  #closed = false;

  // Resolves once connected. It connects again whenever the run is restarted.
  static connect(url = new URL("/robot", import.meta.url).href.replace(/^http/, "ws")) {
    const robot = new Robot();
    robot.#url = url;
    robot.#open();
    return new Promise((resolve) => robot.on("connected", () => resolve(robot)));
  }

  // The kinds are those of Python's `robot.on`, and `connected` and `disconnected`.
  on(kind, callback) {
    const listener = (event) => callback(event.detail);
    this.#events.addEventListener(kind, listener);
    return () => this.#events.removeEventListener(kind, listener);
  }

  // Any method of Python's `Robot`, with its arguments by name: ask("feel", {emotion: "happy"}).
  ask(call, args = {}) {
    return new Promise((resolve, reject) => {
      if (this.#socket.readyState !== WebSocket.OPEN) return reject(new Error("not connected"));
      this.#calls.set(++this.#count, { resolve, reject });
      this.#socket.send(JSON.stringify({ id: this.#count, call, arguments: args }));
    });
  }

  // Moves the mouth with a MediaStream, such as an agent's voice. Returns what ends that.
  followVoice(stream) {
    const context = new AudioContext();
    const analyser = new AnalyserNode(context, { fftSize: 1024 });
    const samples = new Float32Array(analyser.fftSize);
    context.createMediaStreamSource(stream).connect(analyser);
    let before = 0;
    const timer = setInterval(() => {
      if (context.state === "suspended") context.resume(); // until the page has been touched
      analyser.getFloatTimeDomainData(samples);
      const level = Math.hypot(...samples) / Math.sqrt(samples.length);
      if (level || before) this.ask("speech_level", { level }).catch(() => {});
      before = level;
    }, LEVEL_PERIOD);
    return () => {
      clearInterval(timer);
      context.close();
    };
  }

  close() {
    this.#closed = true;
    this.#socket.close();
  }

  #open() {
    this.#socket = new WebSocket(this.#url);
    this.#socket.onopen = () => this.#emit("connected");
    this.#socket.onmessage = ({ data }) => {
      const { id, result, error, event } = JSON.parse(data);
      if (event) return [event.kind, "*"].forEach((kind) => this.#emit(kind, event));
      const call = this.#calls.get(id);
      this.#calls.delete(id);
      error === undefined ? call?.resolve(result) : call?.reject(new Error(error));
    };
    this.#socket.onclose = () => {
      this.#calls.forEach((call) => call.reject(new Error("the connection was lost")));
      this.#calls.clear();
      this.#emit("disconnected");
      setTimeout(() => this.#closed || this.#open(), RETRY);
    };
  }

  #emit(kind, detail) {
    this.#events.dispatchEvent(new CustomEvent(kind, { detail }));
  }
}
