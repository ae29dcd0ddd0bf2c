<?xml version="1.0" encoding="UTF-8"?>
<!-- fastdds.xml for Fast DDS 3, which renamed one tag. That file explains the settings. -->
<profiles xmlns="http://www.eprosima.com">
  <participant profile_name="armdraw" is_default_profile="true">
    <rtps>
      <builtin>
        <discovery_config>
          <initialAnnouncements>
            <count>40</count>
            <period>
              <sec>0</sec>
              <nanosec>125000000</nanosec>
            </period>
          </initialAnnouncements>
        </discovery_config>
      </builtin>
    </rtps>
  </participant>
  <data_writer profile_name="service">
    <qos>
      <reliability>
        <max_blocking_time>
          <sec>4</sec>
          <nanosec>0</nanosec>
        </max_blocking_time>
      </reliability>
    </qos>
  </data_writer>
  <data_writer profile_name="/diagnostics">
    <times>
      <heartbeat_period>
        <sec>0</sec>
        <nanosec>20000000</nanosec>
      </heartbeat_period>
    </times>
  </data_writer>
</profiles>
