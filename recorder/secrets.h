#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <absl/strings/string_view.h>

#include "recorder/spelling.h"

namespace retake {

// A session's secrets, each with its stand-in. Redacting puts the stand-ins into what is stored and shown, so that a
// replay which enters them sends and logs what was stored.
//
// A secret that is short, or that the page held before it was entered, may also be ordinary text. It is replaced only
// where it can be told from that.
class Secrets {
 public:
  enum class Place {
    // What the page sends: a URL, a header, a body or a message.
    kSent,
    // What a server sends.
    kReceived,
    // What a step tells of the page, such as a log line.
    kShown,
  };
  // A text, and what replaces it.
  struct Replacement {
    std::string text;
    std::string stand_in;
  };
  using PageSearch = std::function<bool(absl::string_view text)>;

  // `page_contains` says whether a text occurs in all that the page has had so far.
  void SearchPageWith(PageSearch page_contains) { page_contains_ = std::move(page_contains); }

  // Keeps a text out although no action enters it, such as the password of an earlier login.
  void Add(absl::string_view secret);
  // Notes that an action enters `secret`, which must not be empty, and returns its number.
  uint32_t Enter(absl::string_view secret);
  // The same for a recorded action, whose number and stand-in are kept. Without the secret, give the stand-in twice.
  void EnterAgain(uint32_t number, Replacement secret);
  // A field that held `value` is now given the secret `number` too. If `value` was a secret, so is the whole.
  void Continue(absl::string_view value, uint32_t number);
  // `number` must have been entered.
  const Replacement& Find(uint32_t number) const;

  // From now until EndTyping, the page has the first `size` bytes of the secret `number`.
  void NoteTyped(uint32_t number, size_t size);
  void EndTyping() { typed_.reset(); }
  // Until this, the prefixes of a typed secret are replaced too, since the page may have kept them for later.
  void EndStep();
  // What the page has of the secret that is being typed, if one is.
  const std::optional<Replacement>& typed() const { return typed_; }
  // The longest prefix of this step's secrets that is a value in `text`.
  std::optional<Replacement> PrefixIn(absl::string_view text) const;

  // In what is sent or shown, this also hides the password of any URL.
  std::string Redact(absl::string_view text, Place place) const;

  bool empty() const { return secrets_.empty(); }
  // The secrets that can be told from ordinary text anywhere.
  std::vector<std::string> Distinctive() const;
  std::vector<std::string> StandIns() const;
  // The stand-ins that were entered in place of their secrets.
  const std::vector<std::string>& entered_stand_ins() const { return entered_stand_ins_; }

 private:
  // Where a secret is replaced.
  enum class Reach { kAnywhere, kWords, kSentValuesAndShownWords, kSentAndShownValues, kNowhere };
  struct Secret {
    Replacement replacement;
    Spelling spelling;
    Reach reach;
  };

  static Reach ReachOf(absl::string_view secret, bool was_on_page);
  static bool Reaches(Reach reach, Place place, absl::string_view before, absl::string_view after);
  const Replacement& Keep(Replacement secret, bool was_on_page);
  const Replacement& KeepWithParts(const Replacement& secret, bool was_on_page);
  std::string RedactTyped(std::string text) const;

  PageSearch page_contains_ = [](absl::string_view) { return false; };
  std::deque<Secret> secrets_;
  // The prefixes of the secrets that this step has typed.
  std::deque<Secret> prefixes_;
  std::vector<std::pair<uint32_t, Replacement>> numbered_;
  std::vector<std::string> entered_stand_ins_;
  size_t made_ = 0;
  // All that the latest secret field was given.
  Replacement field_;
  std::optional<Replacement> typed_;
};

// Any text, with "***" for the password of each URL in it.
std::string WithoutUrlPasswords(absl::string_view text);

}  // namespace retake
