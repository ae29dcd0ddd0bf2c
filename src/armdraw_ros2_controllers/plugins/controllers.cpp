// The four plugins. Each reads its gains and makes its law.

#include <armdraw_ros2_controllers/adaptive_gains.hpp>
#include <armdraw_ros2_controllers/feedback_gains.hpp>
#include <pluginlib/class_list_macros.hpp>

#include "laws/adaptive.hpp"
#include "plugins/torque_controller.hpp"

namespace armdraw {

template <typename FeedbackLaw>
class FeedbackController : public TorqueController {
  void declare_gains() override {
    gains_ = std::make_unique<feedback_gains::ParamListener>(get_node());
  }

  std::unique_ptr<Law> make_law(Dynamics& dynamics) override {
    const auto given = gains_->get_params().gains;
    return std::make_unique<FeedbackLaw>(dynamics, FeedbackGains{given.kp, given.kd});
  }

  std::unique_ptr<feedback_gains::ParamListener> gains_;
};

class PdController : public FeedbackController<Pd> {};
class PdGravityController : public FeedbackController<PdGravity> {};
class ComputedTorqueController : public FeedbackController<ComputedTorque> {};

class AdaptiveController : public TorqueController {
  void declare_gains() override {
    gains_ = std::make_unique<adaptive_gains::ParamListener>(get_node());
  }

  std::unique_ptr<Law> make_law(Dynamics& dynamics) override {
    const auto given = gains_->get_params().gains;
    AdaptiveGains gains{};
    gains.slope = given.slope;
    gains.kd = given.kd;
    gains.adapt = given.adapt;
    gains.link_rate = given.link_rate;
    gains.payload_rate = given.payload_rate;
    gains.link_size = given.link_size;
    gains.viscous_rate = given.viscous_rate;
    gains.coulomb_rate = given.coulomb_rate;
    gains.coulomb_speed = given.coulomb_speed;
    gains.named_rates = by_name(given.named_rates.names, given.named_rates.values);
    gains.initial = by_name(given.initial.names, given.initial.values);
    gains.bounded = given.bounded;
    gains.max_extra_mass = given.max_extra_mass;
    gains.max_friction = given.max_friction;
    return std::make_unique<Adaptive>(dynamics, gains, 1.0 / get_update_rate());
  }

  static std::map<std::string, double> by_name(const std::vector<std::string>& names,
                                               const std::vector<double>& values) {
    if (names.size() != values.size()) {
      throw std::invalid_argument("named_rates and initial each need as many values as names.");
    }
    std::map<std::string, double> named;
    for (std::size_t i = 0; i < names.size(); ++i) named[names[i]] = values[i];
    return named;
  }

  std::unique_ptr<adaptive_gains::ParamListener> gains_;
};

}  // namespace armdraw

using controller_interface::ChainableControllerInterface;
PLUGINLIB_EXPORT_CLASS(armdraw::PdController, ChainableControllerInterface)
PLUGINLIB_EXPORT_CLASS(armdraw::PdGravityController, ChainableControllerInterface)
PLUGINLIB_EXPORT_CLASS(armdraw::ComputedTorqueController, ChainableControllerInterface)
PLUGINLIB_EXPORT_CLASS(armdraw::AdaptiveController, ChainableControllerInterface)
