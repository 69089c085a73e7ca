// Everything that the page says, in English. zh.js has to match it.

/** @typedef {(count: number) => string} OfCount */
/** @typedef {(text: string) => string} OfText */
/** @typedef {(part: number, whole: number) => string} OfTwo */

/** @type {(count: number, noun: string) => string} */
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export const en = {
  screens: { topics: "Topics", label: "Label", search: "Search", review: "Review", check: "Check", results: "Results" },
  otherLanguage: "中文",
  theme: "Light or dark",
  noTopic: "No topic",
  close: "Close",
  cancel: "Cancel",
  tryAgain: "Try again",
  loading: "Loading…",
  needsTopics: "There are no topics yet. Choose some first; you can change them at any time.",
  goTopics: "Choose topics",
  goLabel: "Label more posts",
  goReview: "Review likely mistakes",
  goCheck: "Go to the check",
  goResults: "See the results",

  saveStates: { saved: "Saved", saving: "Saving…", unsaved: "Not saved", stopped: "Stopped" },
  allSaved: "All your work is saved.",
  /** @type {OfCount} */
  stillUnsaved: (count) => `Not saved yet: ${counted(count, "change")}, kept in this browser until then.`,
  /** @type {OfText} */
  keptIn: (folder) => `Your work is kept in the folder ${folder}.`,
  /** @type {OfTwo} */
  crawlChanged: (before, now) =>
    `The crawl has changed since last time, from ${counted(before, "post")} to ${now.toLocaleString("en")}. Your labels are kept. The check sample changes only where posts have come or gone; any new ones wait under Check.`,
  /** @type {OfText} */
  fileTrouble: (detail) =>
    `Your work is saved, but a table in the project folder is behind. Close it if Excel has it open. (${detail})`,
  /** @type {OfText} */
  putAside: (names) =>
    `Files in the project folder differed from the work here, and were kept as ${names}. The page does not read them.`,
  /** @type {OfText} */
  modelFailed: (detail) =>
    `The model could not learn, so there are no suggestions. Go on labelling, and it will try again. (${detail})`,
  refusals: {
    stopped: () => "weitag has stopped. Run the same command again, and open the address that it prints.",
    /** @type {OfText} */
    notSaved: (detail) => `The disk refuses to save (${detail}). Free some space; saving then goes on by itself.`,
    badName: () =>
      "A name has 1 to 60 characters, without | , ; : or #. It cannot start with = + - or @, or be 无, none or NA.",
    /** @type {OfText} */
    nameTaken: (name) => `There is a topic called ${name} already. Choose another name, or merge the two.`,
    /** @type {OfText} */
    badSeeds: (detail) => detail || "Type at least one word; punctuation alone matches nothing.",
    /** @type {OfText} */
    tooManyTopics: (most) => `There can be up to ${most} topics. Merge or delete some first.`,
    unknownTopic: () => "That topic is gone; another tab may have merged or deleted it.",
    unknownPost: () => "That post is no longer in the crawl, so it was not labelled.",
    wrongSample: () => "The check sample has changed, so that label was not taken. Reload the page.",
    crawlOutdated: () =>
      "The crawl's files have changed. Stop weitag and run it again to read them; every label is kept.",
    nothingToLearn: () =>
      "There is nothing to learn from yet. Label a few posts with different topics, or give the topics seeds.",
    tooFewPosts: () => "There are too few different posts for this. Add topics and labels yourself, or crawl more.",
    notReady: () => "The results are being worked out again. Try once more in a moment.",
    /** @type {OfText} */
    failed: (detail) => `That did not work: ${detail}`,
  },

  welcomeTitle: "What are these posts about?",
  /** @type {OfCount} */
  welcome: (posts) =>
    `${counted(posts, "post")} read. Choose where your topics come from. You can add, rename and merge them at any time.`,
  ways: {
    discover: ["Discover topics", "Let weitag group the posts, then keep the groups that matter to you."],
    builtIn: ["Built-in 15", "Sports, news, food, technology and more. Suggestions start at once."],
    file: ["Seeds file", "A text file with a line for each topic, such as 体育: 足球 篮球."],
    blank: ["Start from nothing", "Type the names of your own topics."],
  },
  builtInDefinitions: {
    时尚: "Fashion: clothes, accessories, hair, brands",
    娱乐: "Entertainment: celebrities, fandom, variety shows, pop",
    体育: "Sports: matches, athletes, teams",
    新闻: "News: current affairs, politics, accidents, crime",
    影视: "Film and TV: films, series, animation",
    科技: "Technology: devices, software, AI, research",
    美食: "Food: dishes, recipes, restaurants, drinks",
    人文: "Humanities: books, poetry, art, philosophy",
    医药: "Medicine: diseases, treatment, drugs, hospitals",
    护肤: "Skin care: cosmetics, make-up",
    情感: "Relationships: love, marriage, family, friends",
    历史: "History: past events and figures, archaeology",
    经济: "Economy: markets, companies, prices, jobs",
    健康: "Health: fitness, diet, sleep, mental health",
    游戏: "Games: video games, e-sports",
  },
  discovering: "Grouping the posts. This takes a few seconds.",
  discoverHint: "Keep the ones that you need. You can rename and merge them next.",
  topicCount: "How many",
  automatic: "auto",
  allOrNone: "All or none",
  /** @type {OfCount} */
  takeTopics: (count) => `Add ${counted(count, "topic")}`,
  newTopic: "New topic",
  add: "Add",
  addFirstTopic: "Type a topic's name on the left, and press Enter.",
  startLabelling: "Start labelling",
  name: "Name",
  definition: "Definition",
  definitionHint: "One line on what counts and what does not. It shows while you label.",
  seeds: "Seeds",
  seedsSyntax: 'Spaces between words; "quotes" for a phrase; -word counts against',
  seedsHint: "A few telling words, such as 足球 篮球 -电竞",
  noTopicSeedsHint: "Words of posts that have none of your topics, such as 抽奖 优惠券",
  noSeeds:
    "Seeds are optional. With a few, suggestions start before the first label, and the posts that they match show here.",
  builtInNeedsNoSeeds: "weitag knows this topic already. Add seeds only for words that are special to your crawl.",
  noSeedMatches: "No post matches. Try a shorter or commoner word.",
  mergeInto: "Merge into…",
  merge: "Merge",
  /** @type {(from: string, into: string) => string} */
  mergeQuestion: (from, into) => `Merge “${from}” into “${into}”?`,
  /** @type {OfCount} */
  mergeConsequence: (labels) =>
    `Its seeds and its ${counted(labels, "label")} move over, as do its labels in the check. This cannot be undone.`,
  delete: "Delete",
  /** @type {OfText} */
  deleteQuestion: (name) => `Delete “${name}”?`,
  /** @type {OfCount} */
  deleteConsequence: (labels) =>
    `It is taken off ${counted(labels, "labelled post")}, and off any in the check. Those with no other topic become “No topic”. This cannot be undone.`,

  /** @type {OfCount} */
  labelled: (count) => `${count.toLocaleString("en")} labelled`,
  modelStarting: "The model is reading the crawl; you can start",
  /** @type {OfCount} */
  modelKnows: (labels) =>
    labels === 0 ? "The model is ready" : `The model has learnt from ${counted(labels, "label")}`,
  original: "Original post",
  suggested: "Suggested",
  /** @type {OfText} */
  perhaps: (name) => `perhaps ${name}`,
  noSuggestionsYet: "Press a topic's key, then Enter. Suggestions appear once the model has something to go on.",
  findTopic: "Find a topic by name",
  back: "Back",
  skip: "Skip",
  clear: "Clear",
  /** @type {OfText} */
  accept: (names) => `Accept: ${names}`,
  acceptNothing: "Accept",
  /** @type {OfText} */
  previous: (names) => `Last: ${names}`,
  notLabelled: "not labelled",
  chooseFirst: "Choose a topic first, or press 0 for no topic.",
  nothingBefore: "This is the first post here. Earlier labels are under Review.",
  allLabelled: "Every post is labelled, skipped, or kept for the check.",

  searchHint: "Search the posts: all words must occur; -word leaves out",
  anyTopic: "Any label",
  among: {
    unlabelled: { name: "Not labelled", empty: "Every post is labelled, or kept for the check." },
    crawl: { name: "All posts", empty: "Every post is kept for the check." },
    mistakes: { name: "Likely mistakes first", empty: "There are no labels yet. Start under Label." },
    labelled: { name: "Latest first", empty: "There are no labels yet. Start under Label." },
    skipped: { name: "Skipped", empty: "Posts that you skip will wait here." },
    checked: { name: "Check sample", empty: "No post is checked yet. Start under Check." },
  },
  nothingFound: "No post matches. Try fewer or shorter words, or another label.",
  findingMistakes: "Comparing each label with a model that has not seen it…",
  /** @type {OfCount} */
  listed: (count) => `${counted(count, "different post")}. Click one to label from there.`,
  showMore: "Show more",
  labelThis: "Label",
  change: "Change",
  unlabel: "Remove label",
  /** @type {OfText} */
  modelThinks: (names) => `The model thinks: ${names}`,
  labellingList: "Going through the list",
  backToList: "Back to the list (Esc)",
  endOfList: "That was the last post of the list.",

  checkTitle: "How far can the tags be trusted?",
  /** @type {(size: number, fewest: number) => string[]} */
  checkIntroduction: (size, fewest) => [
    `${counted(size, "post")} have been drawn at random and kept out of sight. You label them with no suggestions, and the model never learns from these labels.`,
    "They show how accurate each topic is. They also correct the shares for the model's mistakes, and give them 95% intervals.",
    `Settle your topics first: after adding one, you would go through these posts again. You can stop at any time after ${fewest}; more give narrower intervals.`,
  ],
  startCheck: "Start the check",
  blind: "Nothing is suggested here, and the model never learns from these labels.",
  noSkipping: "Skipping would bias the sample. Give your best judgement, or press 0.",
  /** @type {OfTwo} */
  checked: (done, size) => `${done} of ${size} checked`,
  /** @type {OfTwo} */
  checkingAgain: (done, size) => `A topic was added, so once more: ${done} of ${size}`,
  checkFinished: "The whole sample is checked.",
  seeAccuracy: "See the accuracy",
  accuracyTitle: "Accuracy on the check sample",
  /** @type {OfCount} */
  goOnChecking: (left) => `Go on checking (${left} left)`,
  /** @type {OfCount} */
  drawMore: (count) => `Check ${count} more`,
  accuracyColumns: ["Topic", "Labels", "Precision", "Recall", "F1", ""],
  overall: "All topics",
  /** @type {OfTwo} */
  accuracyNote: (checked, few) =>
    `From ${counted(checked, "checked post")}, with 95% intervals. Precision: how many of the tags are right. Recall: how many of a topic's posts are found. Topics with under ${few} posts are grey, as they say little.`,
  /** @type {OfText} */
  checkRefused: (detail) => `The check sample cannot be used yet; check more posts. ${detail}`,
  adviceTitle: "Would more labels help?",
  advising: "Training on fewer labels, to compare…",
  verdicts: {
    tooFewLabels: "Very likely. Aim for at least 10 labels a topic, then look here again.",
    moreWouldHelp: "Yes. Accuracy was still rising with your latest labels.",
    unclear:
      "Perhaps. The gain from the last half of your labels is too uncertain to tell. Label more, or check more to find out.",
    levelledOff: "Probably not much. Mending mistakes, or merging topics that get confused, may do more.",
  },
  /** @type {OfCount} */
  labelCount: (count) => counted(count, "label"),
  /** @type {(gain: string, low: string, high: string) => string} */
  gain: (gain, low, high) =>
    `F1 by number of labels. Doubling them last changed it by ${gain} points (${low} to ${high}).`,

  sharesTitle: "Shares",
  computing: "Training on the whole crawl and tagging every post. You can go on labelling meanwhile.",
  update: "Update",
  /** @type {OfTwo} */
  basis: (posts, labels) => `${counted(posts, "post")}, ${counted(labels, "label")}.`,
  /** @type {OfCount} */
  corrected: (checked) =>
    `Corrected by ${counted(checked, "checked post")}, with 95% intervals. A post can have several topics.`,
  uncorrected: "These are the model's tags, mistakes included. The check corrects them.",
  /** @type {OfCount} */
  checkOutdated: (count) =>
    `The newest topic will be too low: ${counted(count, "post")} were checked before it was added.`,
  periods: { day: "Day", week: "Week", month: "Month" },
  chartHint: "Click a column for its posts. Pale ones have under 20.",
  /** @type {(name: string, share: string, posts: number) => string} */
  periodReadout: (name, share, posts) => `${name}: ${share} of ${counted(posts, "post")}`,
  noDates: "No dates were found. If the crawl has some, run weitag label with --date-column or --crawled-on.",
  /** @type {OfCount} */
  undated: (posts) =>
    `Not in the chart: ${counted(posts, "post")} without a readable date. Dates such as 5分钟前 need --crawled-on.`,
  /** @type {OfCount} */
  strays: (posts) =>
    `The chart leaves out sparse periods at either end (${counted(posts, "post")}); shares.csv has them.`,
  /** @type {(group: string | null) => string} */
  postsBehind: (group) => `Posts with this tag${group ? ` in ${group}` : ""}, in random order`,
  noTaggedPosts: "The model gives no post this tag here. Search for some and label them, or add seeds.",
  download: "Download",
  files: {
    report: "The shares, charts, accuracy, and a paragraph on the method",
    taggedXlsx: "Your table with tags and scores, for Excel",
    taggedCsv: "The same as CSV; quicker for a large crawl",
    shares: "The shares and their intervals, by period",
    model: "The model, for weitag tag -m",
    labels: "Your labels, for weitag train",
    check: "The check sample, for weitag shares --check",
    seeds: "The topics, definitions and seeds",
  },
};
