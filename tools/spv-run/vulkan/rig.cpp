#include "spv-run/vulkan/rig.hpp"

#include <algorithm>
#include <optional>

#include "spv-run/error.hpp"
#include "spv-run/vulkan/descriptors.hpp"
#include "spv-run/vulkan/render_pass.hpp"

namespace spvrun {
namespace {

std::vector<Allocation> allocateAll(Objects& objects, const std::vector<Resource>& resources) {
  std::vector<Allocation> allocations;
  allocations.reserve(resources.size());
  for (const Resource& resource : resources) allocations.emplace_back(objects, resource);
  return allocations;
}

void checkExtent(const std::array<uint32_t, 3>& extent, const uint32_t* limits, const std::string& what) {
  for (size_t axis = 0; axis < extent.size(); ++axis) {
    if (extent.at(axis) <= limits[axis]) continue;
    throw RunError(what + " " + std::to_string(extent.at(axis)) + " is beyond the device's limit of " +
                   std::to_string(limits[axis]));
  }
}

void checkSupport(const Context& context, const Setup& setup) {
  for (const std::string& extension : setup.spirvExtensions) context.requireSpirvExtension(extension);
  const VkPhysicalDeviceLimits& limits = context.properties().limits;
  checkExtent(setup.workgroupSize, limits.maxComputeWorkGroupSize, "workgroup size");
  const uint64_t invocations = uint64_t{setup.workgroupSize[0]} * setup.workgroupSize[1] * setup.workgroupSize[2];
  if (invocations == 0 || invocations > limits.maxComputeWorkGroupInvocations) {
    throw RunError("the device cannot run workgroups of " + std::to_string(invocations) + " invocations");
  }
}

}  // namespace

struct Rig::State {
  State(Context& deviceContext, Setup rigSetup)
      : context(deviceContext),
        setup(std::move(rigSetup)),
        objects(context),
        allocations(allocateAll(objects, setup.resources)),
        descriptors(objects, setup.resources, allocations) {
    if (setup.stage != Stage::Compute) renderPass.emplace(objects, setup.resources, allocations);
  }

  VkPipelineShaderStageCreateInfo shaderStage(Code code, VkShaderStageFlagBits stage, const char* entryPoint) {
    const VkShaderModuleCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = code.size_bytes(), .pCode = code.data()};
    return {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
            .stage = stage,
            .module = objects.make(vkCreateShaderModule, vkDestroyShaderModule, info, "load the module"),
            .pName = entryPoint};
  }

  VkPipeline createPipeline(Code module, const VkSpecializationInfo& specialization) {
    static constexpr std::array kStages{VK_SHADER_STAGE_COMPUTE_BIT, VK_SHADER_STAGE_VERTEX_BIT,
                                        VK_SHADER_STAGE_FRAGMENT_BIT};
    std::vector stages{shaderStage(module, kStages.at(static_cast<size_t>(setup.stage)), setup.entryPoint.c_str())};
    stages.front().pSpecializationInfo = &specialization;
    if (!setup.feeder.empty()) stages.push_back(shaderStage(setup.feeder, VK_SHADER_STAGE_VERTEX_BIT, "main"));
    if (renderPass) return renderPass->createPipeline(objects, descriptors.layout, stages, setup.drawsPoints);

    const VkComputePipelineCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, .stage = stages.front(), .layout = descriptors.layout};
    VkPipeline pipeline = VK_NULL_HANDLE;
    check(vkCreateComputePipelines(context.device(), VK_NULL_HANDLE, 1, &info, nullptr, &pipeline),
          "compile the shader");
    return objects.adopt(pipeline, vkDestroyPipeline);
  }

  void recordInputs(VkCommandBuffer commands, Program program, const Contents& inputs) const {
    for (size_t i = 0; i < allocations.size(); ++i) {
      const Resource& resource = setup.resources[i];
      if (resource.kind == ResourceKind::PushConstants) {
        vkCmdPushConstants(commands, descriptors.layout, VK_SHADER_STAGE_ALL, 0, resource.size, inputs[i].data());
      } else if (allocations[i].mapped != nullptr) {
        std::copy_n(inputs[i].begin(), resource.size, allocations[i].mapped);
        allocations[i].recordUpload(commands, resource);
      }
    }
    const VkPipelineBindPoint point = renderPass ? VK_PIPELINE_BIND_POINT_GRAPHICS : VK_PIPELINE_BIND_POINT_COMPUTE;
    vkCmdBindPipeline(commands, point, pipelines.at(static_cast<size_t>(program)));
    const std::vector<VkDescriptorSet>& sets = descriptors.sets;
    if (!sets.empty())
      vkCmdBindDescriptorSets(commands, point, descriptors.layout, 0, sets.size(), sets.data(), 0, nullptr);
    recordFullBarrier(commands);
  }

  /// With a query pool, the launch lies between its two timestamps.
  void execute(Program program, const Contents& inputs, Launch launch, VkQueryPool timestamps) {
    if (!renderPass) checkExtent(launch, context.properties().limits.maxComputeWorkGroupCount, "workgroup count");
    context.execute([&](VkCommandBuffer commands) {
      const auto stamp = [&](uint32_t query) {
        if (timestamps == VK_NULL_HANDLE) return;
        vkCmdResetQueryPool(commands, timestamps, query, 1);
        vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, timestamps, query);
      };
      recordInputs(commands, program, inputs);
      stamp(0);
      if (renderPass) {
        renderPass->recordDraw(commands, launch[0], launch[1]);
      } else {
        vkCmdDispatch(commands, launch[0], launch[1], launch[2]);
      }
      stamp(1);
      recordFullBarrier(commands);
      for (size_t i = 0; i < allocations.size(); ++i) allocations[i].recordDownload(commands, setup.resources[i]);
      recordFullBarrier(commands);
    });
  }

  Context& context;
  Setup setup;
  Objects objects;
  std::vector<Allocation> allocations;
  Descriptors descriptors;
  std::optional<RenderPass> renderPass;
  std::vector<VkPipeline> pipelines;
};

Rig::Rig(Device& device, Setup setup) {
  if (!device.usable()) throw RunError("the device was lost in an earlier run");
  checkSupport(device.context(), setup);
  state_ = std::make_unique<State>(device.context(), std::move(setup));
}

Rig::~Rig() = default;

const Setup& Rig::setup() const { return state_->setup; }

uint64_t Rig::addressOf(size_t resource) const {
  const VkBufferDeviceAddressInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO,
                                       .buffer = state_->allocations.at(resource).buffer};
  return vkGetBufferDeviceAddress(state_->context.device(), &info);
}

Program Rig::compile(Code module) {
  std::vector<VkSpecializationMapEntry> entries;
  std::vector<uint64_t> values;
  for (const SpecConstant& spec : setup().specs) {
    entries.push_back({spec.id, static_cast<uint32_t>(values.size() * sizeof(uint64_t)), spec.type.size()});
    values.push_back(spec.bits);
  }
  const VkSpecializationInfo specialization{static_cast<uint32_t>(entries.size()), entries.data(),
                                            values.size() * sizeof(uint64_t), values.data()};
  state_->pipelines.push_back(state_->createPipeline(module, specialization));
  return static_cast<Program>(state_->pipelines.size() - 1);
}

Contents Rig::run(Program program, const Contents& inputs, Launch launch) {
  state_->execute(program, inputs, launch, VK_NULL_HANDLE);
  Contents outputs(inputs.size());
  for (size_t i = 0; i < outputs.size(); ++i) {
    const uint8_t* mapped = state_->allocations[i].mapped;
    if (setup().resources[i].isOutput()) outputs[i].assign(mapped, mapped + setup().resources[i].size);
  }
  return outputs;
}

double Rig::time(Program program, const Contents& inputs, Launch launch) {
  Context& context = state_->context;
  if (!context.hasTimestamps()) throw RunError("the device has no timestamp queries");
  Objects scoped(context);
  const VkQueryPoolCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, .queryType = VK_QUERY_TYPE_TIMESTAMP, .queryCount = 2};
  VkQueryPool pool = scoped.make(vkCreateQueryPool, vkDestroyQueryPool, info, "create a query pool");
  state_->execute(program, inputs, launch, pool);
  std::array<uint64_t, 2> ticks{};
  check(vkGetQueryPoolResults(context.device(), pool, 0, 2, sizeof ticks, ticks.data(), sizeof ticks[0],
                              VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT),
        "read timestamps");
  return static_cast<double>(ticks[1] - ticks[0]) * context.properties().limits.timestampPeriod * 1e-9;
}

}  // namespace spvrun
