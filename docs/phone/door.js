// What the page knows of the door, and how it stays up to date: pushed over the network, asked for over Bluetooth.
"use strict";

// Over Bluetooth the door announces only its latch and its alerts. A status is a hundred frames, so polls are rare.
const POLL_MS = 15000;
// It announces that the latch has begun to move, but not that it has arrived.
const POLL_WHILE_MOVING_MS = 1500;

class Door {
  /** @type {Status | null} */
  status = null;
  /** @type {Me | null} */
  me = null;
  /** All that a guarded door tells a phone that is not paired. @type {{latch: string, mode: string} | null} */
  glimpse = null;

  #handlers;
  /** @type {AnyConversation | null} */
  #conversation = null;
  #pollTimer = 0;
  #isRefreshing = false;
  #refreshAgain = false;

  /**
   * @param {object} handlers
   * @param {() => void} handlers.change Follows the fields above.
   * @param {() => void} handlers.news Says that history may have grown.
   * @param {() => void} handlers.silence Says that the door has stopped answering.
   */
  constructor(handlers) {
    this.#handlers = handlers;
  }

  get isOwner() {
    return this.me?.role === "owner";
  }

  /** Null over Bluetooth, which is too slow for charts and may not invite anyone. */
  get web() {
    return this.#conversation instanceof WebConversation ? this.#conversation : null;
  }

  /** Whether the door would take this order from this phone now. @param {string} order Such as `keep-in off`. */
  allows(order) {
    return Boolean(this.me?.verbs.includes(order.split(" ")[0]) && !this.me.refused?.includes(order));
  }

  /** @param {AnyConversation} conversation */
  async open(conversation) {
    this.#conversation = conversation;
    if (conversation instanceof WebConversation) {
      conversation.onStatus = (status) => {
        this.status = status;
        this.#handlers.change();
        if (!this.isOwner) this.#refresh();
      };
      conversation.onEvent = () => {
        this.#handlers.news();
        if (!this.isOwner) this.#refresh();
      };
    }
    await this.#readMe(conversation);
    await this.#readStatus(conversation);
    if (conversation instanceof Conversation) {
      conversation.onChange = () => this.#refresh().then(this.#handlers.news);
      this.#pollLater();
    }
  }

  close() {
    clearTimeout(this.#pollTimer);
    this.#conversation = null;
  }

  /** Gives a command that changes something. @param {string} text */
  async command(text) {
    const reply = await this.#connected().ask(text);
    if (!this.web) this.#refresh().then(this.#handlers.news);
    return reply;
  }

  /** A phone that is not paired has only the Arduino app's two digits. @param {boolean} locks */
  async lockAsStranger(locks) {
    if (this.#conversation instanceof Conversation) await this.#conversation.tell(locks ? "1" : "0");
    await this.#refresh();
  }

  /** @param {string} key */
  async setting(key) {
    return (await this.#connected().ask(`get ${key}`, key)).one("value");
  }

  /** @param {string} command One that answers in JSON. */
  async objects(command) {
    return this.#connected().objects(command);
  }

  #connected() {
    if (!this.#conversation) throw new Silence();
    return this.#conversation;
  }

  /** Asks for what is not pushed. News that arrives meanwhile costs one more round, however much of it there is. */
  async #refresh() {
    this.#refreshAgain = this.#isRefreshing;
    const conversation = this.#conversation;
    if (this.#isRefreshing || !conversation) return;
    this.#isRefreshing = true;
    try {
      // What a guest may do depends on who has ordered what, and a stranger may have paired.
      if (!this.isOwner) await this.#readMe(conversation);
      if (!this.web) await this.#readStatus(conversation);
      this.#handlers.change();
    } catch (error) {
      // A refusal here is passing, and may have been meant for another phone.
      if (!(error instanceof Refusal) && conversation === this.#conversation) this.#handlers.silence();
    }
    this.#isRefreshing = false;
    if (this.#refreshAgain) this.#refresh();
    else this.#pollLater();
  }

  #pollLater() {
    clearTimeout(this.#pollTimer);
    if (!(this.#conversation instanceof Conversation)) return;
    const isMoving = [this.status, this.status?.entry, this.glimpse].some((each) => each?.latch === "moving");
    this.#pollTimer = setTimeout(() => this.#refresh(), isMoving ? POLL_WHILE_MOVING_MS : POLL_MS);
  }

  /** @param {AnyConversation} conversation */
  async #readMe(conversation) {
    try {
      [this.me = null] = await conversation.objects("me");
    } catch (error) {
      // The door refuses a phone that is not paired.
      if (!(error instanceof Refusal) || this.me || this.web) throw error;
    }
  }

  /** @param {AnyConversation} conversation */
  async #readStatus(conversation) {
    if (this.me && this.me.role !== "stranger") {
      [this.status = this.status] = await conversation.objects("status --json");
      this.glimpse = null;
    } else {
      const reply = await conversation.ask("status", "status");
      this.status = null;
      this.glimpse = { latch: reply.one("latch"), mode: reply.one("mode") };
    }
  }
}
