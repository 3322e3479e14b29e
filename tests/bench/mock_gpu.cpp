// Stands before a worker, and makes its device look like two GPUs with known times.
//
// usage: mock_gpu SIDE WORKER LOG
//
// The two sides list the cards in different orders. A run takes 0.1 ms under CUDA, 0.125 ms under
// OpenCL and 1 ms on the host. Each request goes into the log, after the side's name.
#include "bench/worker/message.h"
#include "support/channel.h"
#include "support/process.h"

#include <fstream>
#include <map>

namespace {

using namespace cuport;
using bench::Message;

std::vector<Message> cards_of(const std::string& side) {
  const auto card = [](char digit, const char* pci) {
    return bench::message_of(
        bench::Device{.name = "Mock", .kind = "gpu", .uuid = std::string(32, digit), .pci = pci});
  };
  std::vector<Message> answer = {card('a', "0000:3b:00.0"), card('b', "0000:5e:00.0"), {"ok"}};
  if (side == "cuda") std::swap(answer[0], answer[1]);
  return answer;
}

std::vector<Message> answer_of(Message request, const std::string& side, support::Channel& worker) {
  const std::string& kind = request.kind;
  if (kind == "devices") return cards_of(side);
  if (kind == "use" && side != "cpu") request.fields = {{"device", "0"}};
  worker.send(request);
  auto answer = worker.receive<std::vector<Message>>();
  const bool is_timed = kind == "check" || kind == "time" || kind == "transfer" || kind == "hold";
  if (!is_timed || answer.back().kind != "ok") return answer;
  const std::map<std::string, double> run = {{"cuda", 1e-4}, {"opencl", 1.25e-4}, {"cpu", 1e-3}};
  return {Message{"ok"}.with("seconds", run.at(side) + (kind == "transfer" ? 2e-3 : 0))};
}

} // namespace

int main(int /*count*/, char** words) {
  std::string side = words[1];
  auto [ours, theirs] = support::socket_pair();
  const support::Process process(support::Command{
      .words = {words[2]}, .descriptors = {{support::kWorkerSocket, theirs.number()}}});
  theirs = {};
  support::Channel worker(std::move(ours)), client{support::Descriptor(support::kWorkerSocket)};
  try {
    for (;;) {
      const auto request = client.receive<Message>();
      if (request.text("device") == "host") side = "cpu";
      std::string line = side + '\t' + request.kind;
      for (const auto& [name, value] : request.fields) line += '\t' + name + '=' + value;
      std::ofstream(words[3], std::ios::app) << line << '\n';
      client.send(answer_of(request, side, worker));
    }
  } catch (const support::ChannelError&) {
    return 0;
  }
}
