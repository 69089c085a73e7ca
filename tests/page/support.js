// A scratch folder, a weitag server in it, and a browser on its page.

import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as pause } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const WEITAG = path.resolve(process.env.WEITAG ?? path.join(ROOT, "target/debug/weitag"));
export const SEEDS = "体育: 比赛 足球 篮球 冠军\n美食: 好吃 火锅 做法 味道\n科技: 手机 芯片 AI 电脑\n";
export const TOPICS = ["体育", "美食", "科技"];
/** Only so that a failing test ends. */
const PATIENCE_MS = 60_000;

export function launchBrowser() {
  const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/** Records by column name. */
export function parseCsv(text) {
  const rows = [[]];
  for (const [, quoted, plain, end] of text
    .replace(/^\ufeff/, "")
    .matchAll(/(?:"((?:[^"]|"")*)"|([^,\r\n]*))(,|\r?\n)/g)) {
    rows.at(-1).push(quoted?.replaceAll('""', '"') ?? plain);
    if (end !== ",") rows.push([]);
  }
  const [header, ...records] = rows.slice(0, -1);
  return records.map((cells) => Object.fromEntries(header.map((name, at) => [name, cells[at]])));
}

export function toCsv(rows) {
  return rows.map((cells) => cells.map((cell) => `"${cell.replaceAll('"', '""')}"`).join(",") + "\n").join("");
}

/** Up to 400 model-written posts, each with those of its labels that are among `TOPICS`. Most have one. */
export function knownPosts(count) {
  const rows = parseCsv(fs.readFileSync(path.join(ROOT, "examples/crawl.csv"), "utf8")).slice(0, count);
  return new Map(rows.map((row) => [row["正文"], row.weitag_answer === "无" ? [] : row.weitag_answer.split("|")]));
}

export async function until(condition, what) {
  for (const start = Date.now(); !(await condition()); await pause(20)) {
    assert.ok(Date.now() - start < PATIENCE_MS, `gave up waiting for: ${what ?? condition}`);
  }
}

/** Cleans up after `test`, which then fails if any page threw or reached for another address. */
export class Study {
  #servers = [];
  #faults = [];

  constructor(test, browser, posts = knownPosts(90)) {
    this.browser = browser;
    this.folder = fs.mkdtempSync(path.join(os.tmpdir(), "weitag-page-"));
    this.writeCrawl(posts);
    this.write("seeds.txt", SEEDS);
    test.after(async () => {
      await this.context?.close();
      await this.kill();
      fs.rmSync(this.folder, { recursive: true });
      assert.deepEqual(this.#faults, []);
    });
  }

  writeCrawl(posts) {
    this.posts = posts;
    const rows = [...posts.keys()].map((text, at) => [`2024-07-${10 + (at % 5)}`, text]);
    this.write("posts.csv", toCsv([["发布时间", "正文"], ...rows]));
  }

  path(name) {
    return path.join(this.folder, name);
  }

  write(name, content) {
    fs.writeFileSync(this.path(name), content);
  }

  read(name) {
    return fs.readFileSync(this.path(name), "utf8");
  }

  /** The project's labels, by post. */
  labels(file = "labels.csv") {
    const rows = parseCsv(this.read(`posts.weitag/${file}`)).filter((row) => row.labels);
    return new Map(rows.map((row) => [row.text, row.labels]));
  }

  run(...args) {
    return spawnSync(WEITAG, args, { cwd: this.folder, encoding: "utf8", timeout: PATIENCE_MS });
  }

  /** A write past the limit on a file's size then fails as on a full disk, and does not end the process. */
  async start(args = ["--seeds", "seeds.txt"]) {
    const command = ["-c", 'trap "" XFSZ; exec "$@"', "sh", WEITAG, "label", "posts.csv", "--no-open", ...args];
    this.server = spawn("sh", command, { cwd: this.folder });
    this.#servers.push(this.server);
    let errors = "";
    this.server.stderr.on("data", (text) => (errors += text));
    for await (const line of createInterface(this.server.stdout)) return (this.address = line);
    assert.fail(`weitag label did not start: ${errors}`);
  }

  async kill() {
    for (const server of this.#servers.splice(0)) {
      if (server.kill("SIGKILL")) await once(server, "exit");
    }
  }

  /** A new tab of the same browser. */
  async open(screen = "", options = {}) {
    this.context ??= await this.browser.newContext({
      locale: "en",
      viewport: { width: 1280, height: 720 },
      ...options,
    });
    this.context.setDefaultTimeout(PATIENCE_MS);
    const page = await this.context.newPage();
    page.on("pageerror", (error) => this.#faults.push(error.message));
    page.on(
      "request",
      (request) => /^(blob:)?http:\/\/127\.0\.0\.1:/.test(request.url()) || this.#faults.push(request.url()),
    );
    await page.goto(`${this.address}#${screen}`);
    await page.locator("nav").waitFor();
    return page;
  }

  /** Labels the next posts as the corpus does, by keys. Returns what `labels()` should then hold for them. */
  async label(page, count) {
    const given = new Map();
    for (let done = 0; done < count; done += 1) {
      const text = await currentPost(page);
      const topics = this.posts.get(text);
      const keys =
        topics.length > 0 ? ["-", ...topics.map((topic) => String(TOPICS.indexOf(topic) + 1)), "Enter"] : ["0"];
      for (const key of keys) await page.keyboard.press(key);
      given.set(text, topics.join("|") || "无");
    }
    await saved(page);
    return given;
  }
}

export function currentPost(page) {
  return page.locator(".paper .post > p").textContent();
}

export function saved(page) {
  return page.locator(".save-state[data-state=saved]").waitFor();
}

export function go(page, screen) {
  return page
    .locator(`nav a[href="#${screen}"]`)
    .click()
    .then(() => page.locator(`[aria-current][href="#${screen}"]`).waitFor());
}

export function click(page, name) {
  return page
    .getByRole("button", { name, exact: typeof name === "string" })
    .last()
    .click();
}

export function shows(page, text) {
  return page.getByText(text).first().waitFor();
}

export function chosenTopics(page) {
  return page.locator(".topic[aria-pressed=true] b").allTextContents();
}
