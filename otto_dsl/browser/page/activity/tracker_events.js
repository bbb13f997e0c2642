// The events by which the sandbox and the page's own world talk.

export const QUESTION = "otto:question";
export const ANSWER = "otto:answer";
