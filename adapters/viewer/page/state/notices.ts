import { signal } from "@preact/signals";

export interface Notice {
  text: string;
  tone: "news" | "error";
  topic: string;
}

export const notices = signal<readonly Notice[]>([]);

export function dismiss(notice: Notice): void {
  notices.value = notices.value.filter((other) => other !== notice);
}

/** News goes away by itself; an error stays until it is dismissed, or another on its topic takes its place. */
export function notify(text: string, tone: Notice["tone"] = "news", topic = text): void {
  const newsMilliseconds = 6000;
  const notice = { text, tone, topic };
  notices.value = [...notices.peek().filter((other) => other.topic !== topic), notice];
  if (tone === "news") setTimeout(() => dismiss(notice), newsMilliseconds);
}
