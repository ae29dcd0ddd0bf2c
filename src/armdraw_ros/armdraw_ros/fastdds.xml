<?xml version="1.0" encoding="UTF-8"?>
<profiles xmlns="http://www.eprosima.com">
  <!-- A node that misses another's first announcements waits 3 s for the next one. The nodes of a
       graph start within a few seconds of each other, so each keeps announcing itself for 5 s. -->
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
  <!-- A reply waits this long for its caller's reader to be discovered, and is then dropped. The
       default is 0.1 s, but lost news of a reader is sent again only after about 1 s. -->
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
  <!-- A node that leaves waits until its last sign is acknowledged. Readers acknowledge only when
       they are asked, which by default is every 3 s. -->
  <data_writer profile_name="/diagnostics">
    <times>
      <heartbeatPeriod>
        <sec>0</sec>
        <nanosec>20000000</nanosec>
      </heartbeatPeriod>
    </times>
  </data_writer>
</profiles>
