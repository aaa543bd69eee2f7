// Classic delta debugging needs trials in proportion to the number of steps. Here a trial takes seconds and a cause is
// usually a few steps, so each needed step is found by bisection first, and only what is left is tried exhaustively.

#include "replay/shrink.h"

#include <algorithm>
#include <future>
#include <map>

namespace retake {
namespace {

class Shrinker {
 public:
  Shrinker(Subset failing, const Trial& trial, size_t jobs, const std::function<void(const Subset&)>& on_shrunk)
      : best_(std::move(failing)), trial_(trial), jobs_(jobs), on_shrunk_(on_shrunk) {}

  absl::StatusOr<Subset> Run() {
    // Working from the end, `kept` steps are known to be needed.
    for (size_t kept = 1; kept < best_.size();) {
      ASSIGN_OR_RETURN(kept, KeepNextNeeded(kept));
    }
    for (bool shrunk = true; shrunk;) {
      ASSIGN_OR_RETURN(const std::optional<size_t> failed, TryInOrder(SmallerSubsets()));
      shrunk = failed.has_value();
    }
    return best_;
  }

 private:
  // Finds the shortest start of the best subset that still fails with its last `kept` steps. That start's last step is
  // needed too. Returns the new number of kept steps.
  absl::StatusOr<size_t> KeepNextNeeded(size_t kept) {
    const Subset whole = best_;
    size_t low = 0;
    size_t high = whole.size() - kept;
    while (low < high) {
      std::vector<size_t> lengths;
      std::vector<Subset> subsets;
      for (size_t job = 1; job <= std::min(jobs_, high - low); ++job) {
        lengths.push_back(low + (high - low) * job / (std::min(jobs_, high - low) + 1));
        subsets.push_back(Without(whole, lengths.back(), whole.size() - kept));
      }
      ASSIGN_OR_RETURN(const std::optional<size_t> failed, TryInOrder(subsets));
      // It failed before its last step, so the steps that seemed needed are not.
      if (failed && best_.size() < subsets[*failed].size()) return 1;
      if (failed) high = lengths[*failed];
      if (const size_t passed = failed.value_or(lengths.size()); passed > 0) low = lengths[passed - 1] + 1;
    }
    return kept + 1;
  }

  // Steps may be removable only together, as are opening a menu and closing it.
  std::vector<Subset> SmallerSubsets() const {
    constexpr size_t kMostForAllPairs = 8;
    const size_t count = best_.size();
    std::vector<Subset> subsets(count);
    for (size_t i = 0; i < count; ++i) subsets[i] = Without(best_, i, i + 1);
    for (size_t i = 0; i + 2 < count; ++i) {
      for (size_t j = i + 1; j < (count <= kMostForAllPairs ? count - 1 : i + 2); ++j) {
        subsets.push_back(Without(Without(best_, j, j + 1), i, i + 1));
      }
    }
    return subsets;
  }

  // The position of the first subset that fails, which becomes the best. Timing does not affect the answer.
  absl::StatusOr<std::optional<size_t>> TryInOrder(const std::vector<Subset>& subsets) {
    for (size_t at = 0; at < subsets.size(); ++at) {
      RETURN_IF_ERROR(RunUntried(subsets, at));
      if (const std::optional<size_t> length = results_[subsets[at]]) {
        best_ = Without(subsets[at], *length, subsets[at].size());
        on_shrunk_(best_);
        return at;
      }
    }
    return std::nullopt;
  }

  // Unless the subset at `first` has been tried, tries it and as many later ones as there are jobs.
  absl::Status RunUntried(const std::vector<Subset>& subsets, size_t first) {
    if (results_.contains(subsets[first])) return absl::OkStatus();
    std::map<Subset, std::future<absl::StatusOr<std::optional<size_t>>>> running;
    for (size_t at = first; at < subsets.size() && running.size() < jobs_; ++at) {
      if (results_.contains(subsets[at]) || running.contains(subsets[at])) continue;
      running[subsets[at]] = std::async(std::launch::async, std::cref(trial_), subsets[at]);
    }
    for (auto& [subset, result] : running) {
      ASSIGN_OR_RETURN(results_[subset], result.get());
    }
    return absl::OkStatus();
  }

  static Subset Without(Subset subset, size_t begin, size_t end) {
    subset.erase(subset.begin() + static_cast<ptrdiff_t>(begin), subset.begin() + static_cast<ptrdiff_t>(end));
    return subset;
  }

  Subset best_;
  const Trial& trial_;
  size_t jobs_;
  const std::function<void(const Subset&)>& on_shrunk_;
  std::map<Subset, std::optional<size_t>> results_;
};

}  // namespace

absl::StatusOr<Subset> Shrink(Subset failing, const Trial& trial, size_t jobs,
                              const std::function<void(const Subset&)>& on_shrunk) {
  return Shrinker(std::move(failing), trial, std::max<size_t>(jobs, 1), on_shrunk).Run();
}

}  // namespace retake
