#pragma once

#include "harness/driver/brief_texts.h"
#include "harness/network/gate.h"
#include "harness/network/streams.h"

namespace retake {

// Moves the page on, tick by tick, and knows when it has finished reacting.
//
// Which ticks a step has decides its picture. A change to that raises kSettlingVersion.
class Settler {
 public:
  Settler(PageContext& context, Tabs& tabs, Runtime& runtime, Clock& clock, Gate& gate, Streams& streams,
          BriefTexts& texts)
      : context_(context),
        tabs_(tabs),
        runtime_(runtime),
        clock_(clock),
        gate_(gate),
        streams_(streams),
        texts_(texts) {}

  // Goes on until the step's rule says that it is over, and reports what a limit left busy.
  absl::Status Settle();

  // As Settle, but lets no more page time pass than the page has a use for.
  absl::Status CatchUp() { return RunUntilQuiet(/*spend_quiet_period=*/false); }

  // Lets page time pass.
  absl::Status Wait(int64_t ms);

  // As Wait, but no faster than the wall clock while a server may still have something to say.
  absl::Status WaitForServers(int64_t ms);

  // As WaitForServers, up to `most` and until the page may look different.
  absl::Status WaitForChange(int64_t most);

  // As Wait, in one tick if the page has nothing to do. On the real clock, that ends it.
  absl::Status WaitBetweenKeys(int64_t ms);

  // Lets page time pass between two steps, in a few ticks, and hardly waits for servers.
  absl::Status RunInPause(int64_t ms);

 private:
  // Without `spend_quiet_period`, it ends as soon as nothing is due within that period.
  absl::Status RunUntilQuiet(bool spend_quiet_period);
  // Moves the clock, delivers what is due, and draws a frame.
  absl::Status Tick(int64_t ms, Streams::Phase phase);
  // How far the clock may jump, up to `most`, without passing anything that needs a frame.
  int64_t Stride(int64_t most) const;
  bool TakeActivity();
  // A seek is slow, so a video shows its position only in a step's picture.
  absl::Status ShowMedia();
  absl::Status EndStep(bool at_limit);

  PageContext& context_;
  Tabs& tabs_;
  Runtime& runtime_;
  Clock& clock_;
  Gate& gate_;
  Streams& streams_;
  BriefTexts& texts_;
  PendingWork pending_;
  // Single ticks still to come. What has just happened may take two frames to show, as with an observer.
  int owed_ticks_ = 0;
  bool activity_ = false;
};

}  // namespace retake
