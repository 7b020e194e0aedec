// The API's JSON, as far as the dashboard reads it, and the shapes that its modules share.

/** 64-bit integers come as text. */
type Count = string;
type Features = Record<string, number | string>;
type Label = number | string | number[];

interface Scores { rmse?: number; coverage?: number; errorRate?: number }
interface Accuracy { samples: Count; model: Scores; baseline: Scores }
interface Feature { name: string; categories: string[]; relevance: number }
interface Settings { budget?: number; targets: string[]; [name: string]: unknown }

interface ModelInfo {
  model: string;
  key: string;
  version: Count;
  latestVersion: Count;
  samplesLearned: Count;
  supportPoints: number;
  settings?: Settings;
  inForce?: Settings;
  features: Feature[];
  historyFeatures: Feature[];
  classes: string[];
  recent?: Accuracy;
  lastDriftAt?: Count;
  keys: number;
  failedKeys: number;
  pinned: boolean;
  counts: { rejected: Count; scored: Count };
  predictedRows: Count;
  failure: string;
  settingsProblem: string;
  snapshotAgeSeconds: number;
  kafkaSilenceSeconds: number;
}

interface ErrorSpan { first: Count; last: Count; error: number; baseline: number }
interface ErrorHistory { spans: ErrorSpan[]; drifts: Count[]; retunings: Count[] }
interface Version { version: Count; time: string; samplesLearned: Count; recent?: Scores; served: boolean; pinned: boolean }
interface DeadLetter { time: string; model: string; key: string; reason: string; sample?: object; value: string }

interface Prediction {
  value: number;
  values: number[];
  label?: string;
  probabilities: Record<string, number>;
  intervals: { lower: number; upper: number }[];
  unknownFeatures: string[];
}
interface SupportPoint { features: Features; label: Label }
interface Outcome { sample: Count; label: Label; predicted: Label; lower?: number; upper?: number; probability?: number }
interface Inspection { support: SupportPoint[]; latest: Outcome[]; predictions: Prediction[]; version: Count }
interface Explanation {
  prediction: Prediction;
  contributions: (SupportPoint & { kernel: number; contribution: number })[];
  offset: number;
  remainder: number;
}

/** A model, and a key that may be empty. */
interface Subject { model: string; key: string }
type Child = Node | string | false | undefined;
interface Page { element: HTMLElement; refresh(): Promise<void> }
