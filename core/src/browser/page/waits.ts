/**
 * Every wait that the manifest does not set, in milliseconds. Most end as soon as what they wait for is seen. Node
 * uses this file too, so it names no DOM type.
 */
export const WAITS = {
  // Looking again

  /** The first pause between two looks. Later ones grow. */
  poll: 25,
  /** The longest pause between two looks. */
  slowestPoll: 200,
  /** Between two checks of something that also wakes the waiter when it happens. */
  recheck: 100,

  /** A question that comes this soon after another follows from it, and is no new look. */
  nextQuestion: 10,
  /** How long such questions share what was worked out, since a style can change with no sign. */
  sharedReading: 100,

  // Settling after an action

  /** In place of `browser.settle_ms`, for the library, which reads no manifest. */
  settle: 3000,
  /** Between two checks of a load or a request, whose end also wakes the waiter. */
  inFlight: 50,
  /** The page is watched for this long even when the step's time is up. */
  lastWatch: 100,
  /** The DOM must stay unchanged this long. */
  quiet: 30,
  /** A tab in the background may draw no frame at all. */
  frame: 100,
  /** For a page that keeps changing with no request or spinner to explain it. */
  restless: 600,
  /** Changes to one node that come closer together than this count as one animation. */
  restlessPause: 250,
  /** A node that stood still for this long is no clock. */
  slowestClock: 1500,
  /** A longer animation is decoration, and is not waited for. */
  longestTransition: 1000,
  /** A body that is still arriving this long after its headers is taken for a stream. */
  streamingBody: 400,
  /** A request that starts this soon after its twin ended continues a poll. */
  pollGap: 250,
  /** Chrome never hands over the body of a reply that does not end. */
  replyBody: 2000,
  /** Many WebSocket messages get no reply. */
  socketReply: 2000,
  /** A page holds a message back this long for a guard's word, and then drops it. */
  socketVerdict: 30_000,
  /** A longer animation may be a timer, such as an Undo period, and is never sped up. */
  longestHurried: 1500,
  /** Animations are sped up for this long after Webscope last looked at the page. */
  hurrying: 500,
  /** A page that seems to ignore a step may react after all. */
  lateReaction: 600,
  /** A save may be debounced, or follow a check in the page. */
  lateWrite: 1500,
  /** A form may validate only after a debounce. */
  lateError: 1000,
  /** A toast may follow a recorded step that has already ended. */
  lateNotice: 1000,

  // Finding a target

  /** A closer name may be about to appear, as in a dialog that is still loading. */
  closerName: 150,
  /** The dialog in front of a target may be fading out, or be taken away by a timer. */
  closingDialog: 600,
  /** What covers or disables a target may be about to go. */
  unreachable: 1200,
  /** A menu may fetch its items. */
  menu: 1000,
  /** A button may fetch an upload token before it asks for a file. */
  fileChooser: 3000,
  /** Between two moves of a drag. */
  dragMove: 60,

  // Filling

  /** A field may be enabled by the one that was filled before it. */
  unlock: 1000,
  /** The options may depend on a field that was filled a moment ago. */
  dependentOptions: 1000,
  /** A searchable list may show nothing until something is typed, so this is short. */
  suggestions: 120,
  /** By now a debounced search has fired, so a near match is the best that there will be. */
  debounce: 800,
  /** The longest timer, set by typing, that is taken for a debounce and waited out. */
  longestDebounce: 2000,
  /** A page that loads its script lazily has asked for it by now. */
  lateScript: 500,
  /** A script that has been on its way for this long is not coming. */
  lostScript: 15_000,
  /** A list that has not opened by now gets another click. */
  reopen: 1000,
  /** A list fades out. */
  closingPopup: 400,
  /** Enter is pressed only in a field that opens a popup for it. */
  popupForEnter: 300,
  /** A chip fades out when it is removed. */
  chipRemoval: 200,
  /** Enter in a field must not send its form, even a moment later. */
  submitHold: 1000,
  /** The guard over a click ends by itself, should the click never come. */
  clickGuard: 5000,
  /** A slider may show its value a moment after the key. */
  sliderMove: 300,
  /** Scrolling through a list of options that may have no end. */
  longestScan: 15_000,

  // Lists

  /** A search box reacts after its debounce. */
  searchReaction: 1000,
  /** A list may draw its next page a moment after the reply. */
  pageTurn: 500,
  /** A debounced filter may be about to bring a row. */
  filteredRow: 500,
  /** Paging through a list that may have no end. */
  longestSearch: 25_000,

  /** A click on a record's name that has led nowhere may yet draw the record in place. */
  recordInPlace: 300,
  /** A form may fill itself in a moment after it opens. */
  formValues: 500,

  // Whole calls

  /** The default of `wait`. */
  condition: 10_000,
  /** A script as a whole. Each of its own stretches has the usual time. */
  longestScript: 10 * 60_000,
  /** What an exported spec allows for each step. */
  exportedStep: 30_000,
  /** An exported spec reads no manifest, and often runs on a busy machine. */
  exportedSettle: 10_000,
  exportedNavigation: 60_000,
  /** One action, over all the calls that wait for it. */
  longestJob: 60 * 60_000,
  /** A cancelled check gets this long to delete its record. */
  cleanUp: 60_000,
  /** Between two checks that the call in front has not hung. */
  hangCheck: 500,
  /** Lets a form that the same click submitted go before a navigation. */
  postponedNavigation: 50,
  /** An app's first page, asked for with no browser, may have to be compiled. */
  firstReply: 20_000,

  // Chrome

  /** A Chrome that is there answers at once. */
  endpointProbe: 3000,
  chromeStart: 45_000,
  /** An everyday Chrome waits for its user's consent. */
  connection: 45_000,
  /** For a command to the browser itself, and not to a page. */
  command: 20_000,
  screenshot: 45_000,
  /** A page that is not held by a script answers at once. */
  pageProbe: 1000,
  /** A busy page must not hold up a call while tracing is set up, or while what was set up is undone. */
  tagging: 2000,
  restoring: 1000,
  leavingTab: 500,
  /** Chrome says that it has closed a tab before the tab has gone. */
  tabGone: 2000,
  tabGonePoll: 10,
  disconnection: 1000,
  /** After this a Chrome of our own is killed. */
  chromeExit: 2000,

  // Snippets

  /** How long the address in a snippet works. */
  snippetLife: 15 * 60_000,
  /** Long enough for an import from this machine, and shorter than what a tool waits for its expression. */
  snippetImport: 10_000,
  /** The browser names the policy that blocked an import a moment after the import fails. */
  policyViolation: 200,
};

/** A page that gives no answer for this many settling times is taken to hang. */
export const HANG_FACTOR = 4;
